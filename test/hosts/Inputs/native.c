// What each host calls. It overflows its block for a count above 8, and leaks it for a count of 0.
#include <stdlib.h>

int fill(int count) {
  volatile char *block = malloc(8);
  for (int i = 0; i < count; ++i)
    block[i] = 1; // BUG
  if (count)
    free((void *)block);
  return count;
}
