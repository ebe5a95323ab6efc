// expect: heap-buffer-overflow
// twin: i <= count -> i < count
// The range check before the loop fails, and the copy with exact checks finds the access.
#include <stdlib.h>

static volatile int length = 1000;

__attribute__((noinline)) void scale(int *to, const int *from, int count) {
  for (int i = 0; i <= count; i++)
    to[i] = 3 * from[i]; // BUG
}

int main(void) {
  int *from = calloc(length + 8, sizeof *from), *to = calloc(length, sizeof *to);
  scale(to, from, length);
  free(from);
  free(to);
  return 0;
}
