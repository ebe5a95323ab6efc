// Walks memory from sbrk, of which the runtime knows nothing.
#include "cliff.h"

#include <unistd.h>

static long run(long scale) {
  char *region = sbrk(scale * 1600000 * 64);
  long sum = 0;
  for (long i = 0; i < 1600000 * scale; i++)
    sum += 1 + *(char *)hide(region + i * 64);
  return sum;
}
