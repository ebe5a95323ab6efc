// Moves a stored cursor through a mapped file.
#include "cliff.h"

#include <fcntl.h>
#include <sys/mman.h>

static long run(long scale) {
  char *file =
      mmap(0, scale * 1600000 * 64, PROT_READ, MAP_PRIVATE, open("/dev/zero", O_RDONLY), 0);
  long sum = 0;
  for (long i = 0; i < 1600000 * scale; i++)
    sum += 1 + *(char *)hide(file + i * 64);
  return sum;
}
