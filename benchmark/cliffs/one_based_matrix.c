// Relaxes a matrix from Numerical Recipes: one block, and biased pointers to its rows.
#include "cliff.h"

APART static long around(long **u, long i, long j) {
  return u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1];
}

static long run(long scale) {
  enum { N = 400 };
  long **rows = (long **)malloc(N * sizeof *rows), *cells = calloc((size_t)N * N, sizeof *cells);
  for (long row = 0; row < N; row++)
    rows[row] = cells + row * N - 1;
  long **u = (long **)hide((void *)(rows - 1));
  long sum = 0;
  for (long i = 0; i < 25 * scale; i++)
    for (long row = 2; row < N; row++)
      for (long column = 2; column < N; column++)
        sum += u[row][column] = around(u, row, column) / 4 + 1;
  free(cells);
  free((void *)rows);
  return sum;
}
