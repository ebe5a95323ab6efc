// expect: heap-buffer-overflow
// twin: (next - here) / 8 -> 0
// The block has the smallest gap, and the base is as near to the next block as it can be.
#include <stdint.h>
#include <stdlib.h>

static volatile long height = 1;

__attribute__((noinline)) long sum_column(long **rows, long count, long column) {
  long sum = 0;
  for (long row = 0; row < count; row++)
    sum += rows[row][column]; // BUG
  return sum;
}

int main(void) {
  long *block = calloc(6, sizeof(long)), *other = calloc(6, sizeof(long));
  long *rows[] = {block + 5};
  volatile intptr_t next = (intptr_t)other, here = (intptr_t)rows[0];
  long sum = sum_column(rows, height, (next - here) / 8);
  free(block);
  free(other);
  return sum != 0;
}
