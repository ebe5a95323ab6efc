// Formats numbers and a string.
#include "cliff.h"

static long run(long scale) {
  char text[128];
  long sum = 0;
  for (long i = 0; i < 100000 * scale; i++)
    sum += sprintf(text, "%s %ld %.3f", (char *)hide("item"), i, (double)i * 0.37);
  return sum;
}
