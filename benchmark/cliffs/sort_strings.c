// Sorts long strings that share their beginnings.
#include "cliff.h"

static int compare(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static long run(long scale) {
  enum { COUNT = 10000 };
  static char *names[COUNT];
  for (int n = 0; n < COUNT; n++)
    names[n] = malloc(200);
  long sum = 0;
  for (long i = 0; i < 10 * scale; i++) {
    for (int n = 0; n < COUNT; n++)
      snprintf(names[n], 200, "%0180d", (int)((n * 7919L + i) % COUNT));
    qsort((void *)names, COUNT, sizeof *names, compare);
    sum += names[i % COUNT][179];
  }
  return sum;
}
