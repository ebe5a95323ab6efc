// expect: heap-buffer-overflow
// twin: length = 100 -> length = 96
// The compiler's count of the rounds takes it that the pointer meets its end. This one steps over.
#include <stdlib.h>

static volatile long length = 100;

__attribute__((noinline)) long hash(const long *next, const long *end) {
  unsigned long sum = 0;
#pragma clang loop unroll(disable)
  for (; next != end; next++)
    sum = sum * 31 + *next; // BUG
  return (long)sum;
}

int main(void) {
  char *bytes = calloc(1, 256);
  long sum = hash((long *)bytes, (long *)(bytes + length));
  free(bytes);
  return sum != 0;
}
