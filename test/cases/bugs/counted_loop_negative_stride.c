// expect: heap-buffer-overflow
// twin: stride = -4 -> stride = 4
// The stride is only known at run time, and leads out of the block's start.
#include <stdlib.h>

static volatile long stride = -4, rows = 50;

__attribute__((noinline)) double sum_column(const double *cells, long step, long count) {
  double sum = 0;
  for (long row = 0; row < count; row++)
    sum += cells[row * step]; // BUG
  return sum;
}

int main(void) {
  double *cells = calloc(400, sizeof *cells);
  double sum = sum_column(cells + 8, stride, rows);
  free(cells);
  return sum != 0;
}
