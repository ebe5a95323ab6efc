// Makes a VLA of up to 32 KiB in a loop, and uses one byte.
#include "cliff.h"

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 1000000 * scale; i++) {
    char bytes[2 + i * 97 % 32768];
    sum += *(char *)hide(bytes) = 1;
  }
  return sum;
}
