// Parses short lines with sscanf.
#include "cliff.h"

static long run(long scale) {
  char digits[16];
  long sum = 0;
  for (long i = 0; i < 100000 * scale; i++) {
    char name[16];
    sum += sscanf(hide("width 640"), "%15s %15[0-9]", name, digits) + *name;
  }
  return sum;
}
