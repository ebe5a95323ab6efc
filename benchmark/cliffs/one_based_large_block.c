// Swaps the elements of a large one-based array.
#include "cliff.h"

APART static long swap(long *a, long i, long j) {
  long old = a[i];
  a[i] = a[j] + 1;
  a[j] = old;
  return old;
}

static long run(long scale) {
  enum { COUNT = 1 << 19 };
  long *block = calloc(COUNT, sizeof *block);
  long *biased = hide(block - 1);
  long sum = 0;
  for (long i = 0; i < 15000000 * scale; i++)
    sum += swap(biased, 1 + i % COUNT, 1 + i % COUNT / 2);
  free(block);
  return sum;
}
