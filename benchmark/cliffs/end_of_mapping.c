// Indexes down from the end of a mapping.
#include "cliff.h"

#include <sys/mman.h>

APART static long peek(const long *top, long depth) { return top[-depth]; }

static long run(long scale) {
  enum { COUNT = 8192 };
  long *low = mmap(0, COUNT * sizeof *low, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  long sum = 0;
  for (long i = 0; i < 12000000 * scale; i++)
    sum += 1 + peek(hide(low + COUNT), 1 + i % 1024);
  return sum;
}
