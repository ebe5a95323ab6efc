// Hands out pieces of an arena that poisons what is free.
// flags: -fsanitize=address
#include "cliff.h"

#include <sanitizer/asan_interface.h>

static long run(long scale) {
  enum { ROOM = 4 << 20 };
  char *arena = malloc(ROOM);
  long sum = 0;
  for (long i = 0; i < 1000000 * scale; i++) {
    if (i % (ROOM / 64) == 0)
      ASAN_POISON_MEMORY_REGION(arena, ROOM);
    char *piece = hide(arena + i * 64 % ROOM);
    ASAN_UNPOISON_MEMORY_REGION(piece, 40);
    memset(piece, 1, 39);
    piece[39] = 0;
    sum += (long)strlen(hide(piece));
  }
  free(arena);
  return sum;
}
