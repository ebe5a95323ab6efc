// Built with -DSIDE=host or -DSIDE=guest.
#include "side.h"

#include <scc/pool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static char global[SIZE];
static char *volatile kept;

static void lendFromHeap(const char *kind, use_bytes *use, size_t count) {
  size_t size = strcmp(kind, "large") == 0 ? 1 << 20 : strcmp(kind, "pool") == 0 ? 4 * SIZE : SIZE;
  char *block = kept = malloc(size);
  if (strcmp(kind, "pool") == 0) {
    pool_register(global, block, SIZE);
    pool_register(global, block + SIZE, SIZE);
    use(block, count);
  } else if (strcmp(kind, "freed") == 0 && count > SIZE) {
    free(block);
    use(kept, SIZE);
    return;
  } else {
    use(block + size - SIZE, count);
  }
  free(block);
}

static void lendScoped(use_bytes *use, size_t count) {
  {
    char scoped[SIZE];
    use(kept = scoped, SIZE);
  }
  if (count > SIZE)
    use(kept, SIZE);
  kept = NULL;
}

static void lend(const char *kind, use_bytes *use, size_t count) {
  volatile size_t size = SIZE;
  if (strcmp(kind, "global") == 0) {
    use(global, count);
  } else if (strcmp(kind, "local") == 0) {
    char local[SIZE];
    use(local, count);
  } else if (strcmp(kind, "vla") == 0) {
    char variable[size];
    use(variable, count);
  } else if (strcmp(kind, "scope") == 0) {
    lendScoped(use, count);
  } else if (strcmp(kind, "mapping") == 0) {
    char *mapping = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    use(mapping, count);
    munmap(mapping, SIZE);
  } else {
    lendFromHeap(kind, use, count);
  }
}

static void storeLast(char *p, size_t count) { p[count - 1] = 1; }

static void walk(char *p, size_t count) {
  for (size_t i = 0; i < count; i++)
    ((volatile char *)p)[i] = 1;
}

static void copy(char *p, size_t count) {
  char text[2 * SIZE] = {0};
  memset(text, 'x', count - 1);
  strcpy(p, text);
}

static void storeThroughBiased(char *p, size_t count) {
  volatile size_t bias = 100000;
  char *volatile biased = p - bias;
  biased[bias] = 1;
  storeLast(p, count);
}

const struct side SIDE = {lend, storeLast, walk, copy, storeThroughBiased};
