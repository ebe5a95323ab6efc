// Keeps flags in the low bits of pointers, and finds headers by masking.
#include "cliff.h"

#include <stdint.h>

static long run(long scale) {
  long *page = aligned_alloc(4096, 4096);
  memset(page, 0, 4096);
  long sum = 0;
  for (long i = 0; i < 10000000 * scale; i++) {
    uintptr_t value = (uintptr_t)hide(page + 8 + i % 500) | 3;
    sum += 1 + *(long *)(value - 3) + *(long *)(value & -(uintptr_t)4096);
  }
  free(page);
  return sum;
}
