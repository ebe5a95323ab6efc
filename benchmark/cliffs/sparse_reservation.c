// Touches scattered pages of a vast reservation.
#include "cliff.h"

#include <sys/mman.h>

static long run(long scale) {
  const long size = 1L << 36;
  char *heap =
      mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  long sum = 0;
  for (long i = 0; i < 5000 * scale; i++)
    sum += *(char *)hide(heap + (i * 2654435761 << 16) % size) = 1;
  return sum;
}
