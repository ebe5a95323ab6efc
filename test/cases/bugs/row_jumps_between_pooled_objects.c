// expect: pool-buffer-overflow
// twin: wanted = 2 -> wanted = 0
// Pooled objects have no gaps, so a few bytes on from a base is the next object.
#include <scc/pool.h>

static volatile long wanted = 2, height = 1;
static _Alignas(64) long arena[32];

__attribute__((noinline)) long sum_column(long **rows, long count, long column) {
  long sum = 0;
  for (long row = 0; row < count; row++)
    sum += rows[row][column]; // BUG
  return sum;
}

int main(void) {
  pool_register(arena, arena, 8 * sizeof(long));
  pool_register(arena, arena + 8, 8 * sizeof(long));
  long *neighbour[] = {arena + 8}, *rows[] = {arena + 7};
  long sum = sum_column(neighbour, height, 0);
  return sum + sum_column(rows, height, wanted) != 0;
}
