// expect: heap-buffer-overflow
// twin: first = 0 -> first = 1
// The rows' bases are looked up a few bytes in, but never further in than the access.
#include <stdlib.h>

static volatile long first = 0, height = 20;

__attribute__((noinline)) long sum_column(long **rows, long count, long column) {
  long sum = 0;
  for (long row = 0; row < count; row++)
    sum += rows[row][column]; // BUG
  return sum;
}

int main(void) {
  long *rows[20], sum = 0;
  for (int row = 0; row < 20; row++)
    rows[row] = (long *)calloc(6, sizeof(long)) - 1;
  for (long column = 6; column >= first; column--)
    sum += sum_column(rows, height, column);
  return sum != 0;
}
