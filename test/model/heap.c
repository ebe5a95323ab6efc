// The heap agrees with a simple model under random operations, in 8 threads that trade blocks.
// usage: heap [OPERATIONS]
// RUN: %scc-cc -O2 -fno-builtin -pthread -I%root/runtime %s -o %t && %t
// RUN: env SCC_OPTIONS=quarantine_size_mb=0 %t
// RUN: env SCC_OPTIONS=quarantine_size_mb=unlimited %t
#include "names.h"

#include "check/check.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(c) ((c) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #c), exit(1)))

enum { THREADS = 8, BLOCKS = 4096 };

// A block is full of one byte, so two that overlapped would be found out.
static struct block {
  pthread_mutex_t lock;
  unsigned char *bytes, filler;
  size_t size;
} blocks[BLOCKS];

static long operations = 30000;

static bool is_filled(const unsigned char *bytes, size_t size, int filler) {
  return !size || (bytes[0] == filler && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void verify(const struct block *b, unsigned *seed) {
  size_t offset = rand_r(seed) % (b->size + 1);
  CHECK(is_filled(b->bytes, b->size, b->filler) && malloc_usable_size(b->bytes) == b->size);
  CHECK(exactRoom(b->bytes + offset) == b->size - offset && exactRoom(b->bytes - 1) == 0);
  CHECK(scc_shadow_room(b->bytes, b->bytes + offset) <= b->size - offset);
}

static void replace(struct block *b, unsigned *seed) {
  int magnitude = rand_r(seed) % 100 ? rand_r(seed) % 11 : rand_r(seed) % 21;
  size_t size = rand_r(seed) % (1 << magnitude), alignment = (size_t)8 << rand_r(seed) % 12;
  int kind = rand_r(seed) % 4;
  if (kind == 0 && size) {
    b->bytes = realloc(b->bytes, size); // NOLINT(bugprone-suspicious-realloc-usage)
    CHECK(is_filled(b->bytes, size < b->size ? size : b->size, b->filler));
  } else {
    free(b->bytes);
    b->bytes = kind == 1 ? calloc(size, 1) : kind == 2 ? memalign(alignment, size) : malloc(size);
    CHECK(kind != 1 || is_filled(b->bytes, size, 0));
    CHECK((uintptr_t)b->bytes % (kind == 2 ? alignment : 16) == 0);
  }
  b->size = size;
  b->filler = rand_r(seed);
  memset(b->bytes, b->filler, size);
}

static void *work(void *number) {
  unsigned seed = (uintptr_t)number;
  for (long done = 0; done < operations; done++) {
    struct block *b = &blocks[rand_r(&seed) % BLOCKS];
    pthread_mutex_lock(&b->lock);
    if (b->bytes)
      verify(b, &seed);
    replace(b, &seed);
    pthread_mutex_unlock(&b->lock);
  }
  return NULL;
}

int main(int argc, char **argv) {
  operations = argc > 1 ? strtol(argv[1], NULL, 10) : operations;
  // The second generation of threads takes over the slabs of the first.
  for (uintptr_t generation = 0; generation < 2; generation++) {
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
      pthread_create(&threads[i], NULL, work, (void *)(generation * THREADS + i));
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  }
  return 0;
}
