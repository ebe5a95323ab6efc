// Bases in the middle of a poisoned object earn entries that reach far. Those never vouch for a byte
// that is poisoned later, even with more busy bases than an object can list.
// RUN: %scc-cc -O2 -fsanitize=address -I%root/runtime %s -o %t && %t
#include "names.h"

#include "check/check.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 60000, BASES = 40, FAR = 200 };

static bool poisoned[SIZE];
static volatile char sink;

static size_t pick(size_t limit) { return (size_t)random() % limit; }

static size_t room_at(size_t at) {
  const bool *next = memchr(poisoned + at, true, SIZE - at);
  return (next ? (size_t)(next - poisoned) : SIZE) - at;
}

static void change(char *block, size_t start, size_t length, bool poisons) {
  length = length < SIZE - start ? length : SIZE - start;
  (poisons ? __asan_poison_memory_region : __asan_unpoison_memory_region)(block + start, length);
  memset(poisoned + start, poisons, length);
}

static void index_from(char *volatile base, size_t room) {
  for (int i = 0; i < 50 && room; i++)
    sink = base[pick(room)];
}

int main(void) {
  size_t far_entries_seen = 0;
  for (int round = 0; round < 40; round++) {
    char *block = calloc(SIZE, 1);
    size_t bases[BASES];
    for (size_t i = 0; i < BASES; i++)
      bases[i] = 1000 + pick(SIZE - 1000);
    memset(poisoned, false, SIZE);
    for (int step = 0; step < 4000; step++) {
      const size_t unit = pick(2) ? 8 : 1, start = pick(SIZE / unit) * unit;
      if (pick(3))
        change(block, start, unit * (1 + pick(8)), pick(2));
      else
        change(block, start, 1 + pick(step % 50 ? 3000 : SIZE), false);
      const size_t busy = bases[pick(BASES)];
      index_from(block + busy, room_at(busy));
      for (size_t i = 0; i < BASES; i++) {
        const size_t vouched = scc_shadow_room(block + bases[i], block + bases[i]);
        far_entries_seen += vouched > FAR;
        if (vouched > room_at(bases[i])) {
          printf("round %d, step %d\n", round, step);
          return 1;
        }
      }
    }
    free(block);
  }
  return far_entries_seen < 100000;
}
