// Pushes and pops on a vector that annotates its spare room.
// flags: -fsanitize=address
#include "cliff.h"

#include <sanitizer/common_interface_defs.h>

static long run(long scale) {
  enum { ROOM = 4096 };
  long *items = malloc(ROOM * sizeof *items), size = ROOM;
  long sum = 0;
  for (long i = 0; i < 2000000 * scale; i++) {
    long grown = i % 1500 < 1000 ? (size + 1) % ROOM : size / 2;
    __sanitizer_annotate_contiguous_container(items, items + ROOM, items + size, items + grown);
    size = grown;
    if (size)
      sum += ((long *)hide(items))[size - 1] = i;
  }
  free(items);
  return sum;
}
