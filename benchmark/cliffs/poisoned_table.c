// Reads the live slots of a table that poisons its empty ones.
// flags: -fsanitize=address
#include "cliff.h"

#include <sanitizer/asan_interface.h>

static long run(long scale) {
  enum { SLOTS = 2048 };
  long *table = calloc(SLOTS, sizeof *table);
  for (int i = 1; i < SLOTS; i += 2)
    ASAN_POISON_MEMORY_REGION(table + i, sizeof *table);
  long sum = 0;
  for (long i = 0; i < 5000000 * scale; i++)
    sum += 1 + ((long *)hide(table))[i * 38 % SLOTS];
  free(table);
  return sum;
}
