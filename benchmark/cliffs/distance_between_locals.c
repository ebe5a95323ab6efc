// Reaches one local from another by their distance.
#include "cliff.h"

APART static long copy(char *to, char *from, long count) {
  long distance = to - from;
  for (char *p = from; p < from + count; p++)
    p[distance] = (char)(*p + 1);
  return to[count - 1];
}

APART static long convert(long i) {
  char from[16], to[16];
  memset(from, (int)i % 64, sizeof from);
  return copy(to, from, 8 + i % 8);
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 3000000 * scale; i++)
    sum += convert(i);
  return sum;
}
