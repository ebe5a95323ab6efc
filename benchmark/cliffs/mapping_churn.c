// Maps and unmaps a few pages.
#include "cliff.h"

#include <sys/mman.h>

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 10000 * scale; i++) {
    char *pages = mmap(0, 16384, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sum += pages[i % 16384] = 1;
    munmap(pages, 16384);
  }
  return sum;
}
