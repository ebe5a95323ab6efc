// expect: heap-buffer-overflow
// twin: end, length + 1 -> end, length
// The base is the end of the block, and the loop walks down from it.
#include <stdlib.h>

static volatile long length = 400;

__attribute__((noinline)) long hash_backwards(const long *end, long count) {
  unsigned long hash = 0;
  for (long i = 1; i <= count; i++)
    hash = hash * 31 + end[-i]; // BUG
  return (long)hash;
}

int main(void) {
  long *cells = calloc(length, sizeof *cells), *end = cells + length;
  long hash = hash_backwards(end, length + 1);
  free(cells);
  return hash != 0;
}
