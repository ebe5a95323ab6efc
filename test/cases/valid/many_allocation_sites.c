// flags: -pthread
// Busy size classes spread over several slabs in each thread, and hand them on when it ends.
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 30000, SITES = 4 };

static void *fill(char *block, size_t size, size_t alignment, int value) {
  if (!block || (uintptr_t)block % alignment || malloc_usable_size(block) < size)
    abort();
  return memset(block, value, size);
}

static void *work(void *seed) {
  char *(*blocks)[SITES] = malloc(COUNT * sizeof *blocks);
  for (int i = 0; i < COUNT; i++) {
    size_t alignment = (size_t)16 << i % 9, size = 1 + (i * 37 + (uintptr_t)seed) % 2000;
    blocks[i][0] = fill(malloc(40), 40, 16, i);
    blocks[i][1] = fill(calloc(1, 40), 40, 16, i + 1);
    blocks[i][2] = fill(realloc(malloc(8), 40), 40, 16, i + 2);
    blocks[i][3] = fill(memalign(alignment, size), size, alignment, i + 3);
  }
  for (int i = 0; i < COUNT; i++) {
    for (int site = 0; site < SITES; site++) {
      if (*blocks[i][site] != (char)(i + site))
        abort();
      free(blocks[i][site]);
    }
  }
  free((void *)blocks);
  return seed;
}

int main(void) {
  for (uintptr_t round = 0; round < 3; round++) {
    pthread_t threads[2];
    for (uintptr_t i = 0; i < 2; i++)
      pthread_create(&threads[i], NULL, work, (void *)(2 * round + i));
    for (int i = 0; i < 2; i++)
      pthread_join(threads[i], NULL);
  }
  return 0;
}
