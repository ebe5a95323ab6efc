// expect: heap-buffer-overflow
// twin: unsigned length; -> unsigned length = 1;
// `length - 1` wraps for an empty line, and a helper reads that element, 4 GiB past its block; the report should name the block, not be a bare SEGV.
#include <stdlib.h>

static volatile unsigned length;

__attribute__((weak)) int is_newline(const char *at) {
  return *at == '\n'; // BUG
}

int main(void) {
  char *line = calloc(1, 80);
  return is_newline(&line[length - 1]);
}
