// Keeps a pointer past the end of a block, and reads back from it.
#include "cliff.h"

static long run(long scale) {
  long *stack = calloc(64, sizeof *stack);
  long sum = 0;
  for (long i = 0; i < 10000000 * scale; i++) {
    long *top = hide(stack + 64);
    sum += top[-1] + top[-8] + top[-40] + 1;
  }
  free(stack);
  return sum;
}
