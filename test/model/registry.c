// The registry and the shadow agree with a byte-by-byte model under random operations, in 8 threads.
// usage: registry [OPERATIONS]
// RUN: %scc-cc -O2 -fsanitize=leak -pthread -I%root/runtime %s -o %t && %t
#include "names.h"

#include "asan/poisoning.h"
#include "check/check.h"

#include <pthread.h>
#include <scc/pool.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, SIZE = 2000, POOLS = 2, RAW = -1 };

// What the model knows of one byte of an arena.
struct cell {
  int start, end, pool; // of the object there, or RAW
  bool live, poisoned;
};

struct model {
  char *arena;
  char pools[POOLS];
  struct cell cells[SIZE];
  unsigned seed;
};

static long operations = 20000;

static int pick(struct model *m, int limit) { return rand_r(&m->seed) % limit; }

static void add(struct model *m, int start, int end, int pool) {
  for (int i = start; i < end; i++) {
    struct cell old = m->cells[i];
    // An object that fits inside a live one of the other pool would nest, which is not modelled.
    if (i == start && old.live && old.pool != pool && old.end >= end)
      return;
    for (int j = old.start; old.start != RAW && j < old.end; j++)
      m->cells[j] = (struct cell){RAW, RAW, RAW, false, m->cells[j].poisoned};
  }
  pool_register(&m->pools[pool], m->arena + start, end - start);
  for (int i = start; i < end; i++)
    m->cells[i] = (struct cell){start, end, pool, true, m->cells[i].poisoned};
}

static void operate(struct model *m) {
  int start = pick(m, SIZE), end = start + 1 + pick(m, 100), kind = pick(m, 100);
  end = end > SIZE ? SIZE : end;
  struct cell there = m->cells[start];
  if (kind < 55) {
    add(m, start, end, pick(m, POOLS));
  } else if (kind < 80 && there.live) {
    pool_unregister(&m->pools[there.pool], m->arena + there.start);
    for (int i = there.start; i < there.end; i++)
      m->cells[i].live = false;
  } else if (kind == 80) {
    pool_unregister_all(&m->pools[0]);
    for (int i = 0; i < SIZE; i++)
      m->cells[i].live &= m->cells[i].pool != 0;
  } else if (kind > 80) {
    (kind < 85 ? scc_poison : scc_unpoison)((uintptr_t)m->arena + start, end - start);
    for (int i = start; i < end; i++)
      m->cells[i].poisoned = kind < 85;
  }
}

static size_t expected_room(const struct model *m, int at) {
  const struct cell *cell = &m->cells[at];
  int limit = cell->start == RAW ? SIZE : cell->live ? cell->end : at, end = at;
  while (end < limit && !m->cells[end].poisoned)
    end++;
  return end - at;
}

static void *work(void *argument) {
  struct model *m = argument;
  for (int i = 0; i < SIZE; i++)
    m->cells[i] = (struct cell){RAW, RAW, RAW, false, false};
  for (long done = 0; done < operations; done++) {
    operate(m);
    int at = pick(m, SIZE);
    const char *p = m->arena + at;
    // The shadow may know less than the records, but never promise more.
    size_t before = scc_shadow_room(p, p), room = exactRoom(p), after = scc_shadow_room(p, p);
    if (room != expected_room(m, at) || before > room || after > room) {
      printf("after %ld operations, at %d: %zu, %zu, %zu, not %zu\n", done, at, before, room, after,
             expected_room(m, at));
      exit(1);
    }
  }
  return NULL;
}

int main(int argc, char **argv) {
  static struct model models[THREADS];
  static char global[SIZE];
  pthread_t threads[THREADS];
  operations = argc > 1 ? strtol(argv[1], NULL, 10) : operations;
  for (int i = 0; i < THREADS; i++) {
    models[i].arena = i ? malloc(SIZE) : global;
    models[i].seed = i;
    pthread_create(&threads[i], NULL, work, &models[i]);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
