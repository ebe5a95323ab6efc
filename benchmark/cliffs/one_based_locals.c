// Passes new locals to code from Fortran, which biases its arguments.
#include "cliff.h"

APART static long element(const long *a, long i) { return a[i]; }

APART static long total(long *a, long count) {
  a = hide(a - 1);
  return element(a, 1) + element(a, count);
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 3000000 * scale; i++) {
    long values[8] = {i, 1, 2};
    sum += total(values, 8);
  }
  return sum;
}
