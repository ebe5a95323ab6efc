// Looks for a string of argv at each place in a text.
#include "cliff.h"

APART static int starts_with(const char *text, const char *pattern) {
  while (*pattern && *pattern == *text)
    pattern++, text++;
  return !*pattern;
}

static long run(long scale) {
  enum { SIZE = 1 << 20 };
  static char text[SIZE + 1];
  memset(text, 'a', SIZE);
  long sum = 0;
  for (long i = 0; i < 15000000 * scale; i++)
    sum += 1 + starts_with(text + i % SIZE, program_name);
  return sum;
}
