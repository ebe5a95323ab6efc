// A one-based array from a pool points into the object before it, and must still run clean.
#include <stdlib.h>
#if __has_include(<scc/pool.h>)
#include <scc/pool.h>
#else
#define pool_register(pool, start, size) (void)0
#endif
static char *arena, *next;
__attribute__((noinline)) static void *take(size_t size) {
  char *start = next;
  next += size;
  pool_register(&arena, start, size);
  return start;
}
static double *volatile row;
int main(void) {
  arena = next = malloc(4096);
  take(64);
  row = (double *)take(8 * sizeof *row) - 1;
  for (int i = 1; i <= 8; i++)
    row[i] = i;
  return row[8] != 8;
}
