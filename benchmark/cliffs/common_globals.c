// Counts in common symbols, through pointers.
// flags: -fcommon
#include "cliff.h"

int north, east, south, west;

static long run(long scale) {
  int *counters[] = {&north, &east, &south, &west};
  long sum = 0;
  for (long i = 0; i < 15000000 * scale; i++)
    sum += ++*(int *)hide(counters[i % 4]);
  return sum;
}
