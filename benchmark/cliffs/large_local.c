// Calls a function that has a 16 KiB buffer and uses little of it.
#include "cliff.h"

APART static long format(long i) {
  char line[16384];
  return snprintf(line, sizeof line, "%ld", i);
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 500000 * scale; i++)
    sum += format(i);
  return sum;
}
