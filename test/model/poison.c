// The shadow never vouches for a poisoned byte, and the slow path knows each exactly. There are more
// changes than the trees are kept up for.
// RUN: %scc-cc -O2 -fsanitize=address -I%root/runtime %s -o %t && %t
#include "names.h"

#include "check/check.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 300000 };

static bool poisoned[LARGEST];
static volatile char sink;

static size_t pick(size_t limit) { return (size_t)random() % limit; }

static bool agrees(char *block, size_t size, size_t at) {
  const bool *next = memchr(poisoned + at, true, size - at);
  const size_t room = (next ? (size_t)(next - poisoned) : size) - at;
  if (room)
    sink = block[at];
  return scc_shadow_room(block + at, block + at) <= room && exactRoom(block + at) == room &&
         scc_shadow_room(block + at, block + at) <= room &&
         !memchr(poisoned, true, scc_shadow_room(block, block));
}

int main(void) {
  for (int round = 0; round < 120; round++) {
    const size_t size = 1 + pick(round % 10 ? 9000 : LARGEST);
    char *block = calloc(size, 1);
    memset(poisoned, false, size);
    for (int step = 0; step < 2000; step++) {
      const size_t start = pick(size), most = step % 50 ? 70 : size;
      const size_t length = 1 + pick(most < size - start ? most : size - start);
      const bool poisons = pick(3) == 0;
      (poisons ? __asan_poison_memory_region : __asan_unpoison_memory_region)(block + start,
                                                                              length);
      memset(poisoned + start, poisons, length);
      const size_t near = start + pick(length + 200) - 130;
      if (!agrees(block, size, near < size ? near : pick(size))) {
        printf("round %d, step %d\n", round, step);
        return 1;
      }
    }
    free(block);
  }
}
