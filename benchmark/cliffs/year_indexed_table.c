// Indexes a table by year, through a pointer that lies far before it.
#include "cliff.h"

APART static long count(long *by_year, long year) { return ++by_year[year]; }

static long run(long scale) {
  static long *counts[32];
  for (int i = 0; i < 32; i++)
    counts[i] = calloc(128, sizeof(long));
  long *by_year = hide(counts[31] - 1900);
  long sum = 0;
  for (long i = 0; i < 10000000 * scale; i++)
    sum += count(by_year, 1900 + i % 128);

  return sum;
}
