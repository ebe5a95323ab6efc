// Allocates and frees 1 MiB, and touches a little of it.
#include "cliff.h"

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 3000 * scale; i++) {
    char *block = hide(malloc(1 << 20));
    sum += block[i % 4096] = 1;
    free(block);
  }
  return sum;
}
