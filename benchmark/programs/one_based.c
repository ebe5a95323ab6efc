// Reads a one-based matrix by columns, so every access has a new base that is outside its row.
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 300 };

__attribute__((noinline)) double *new_row(int length) {
  return (double *)calloc(length, sizeof(double)) - 1;
}

__attribute__((noinline)) double sum_by_columns(double **matrix, int side) {
  double sum = 0;
  for (int column = 1; column <= side; column++)
    for (int row = 1; row <= side; row++)
      sum += matrix[row][column];
  return sum;
}

int main(void) {
  double **matrix = (double **)malloc(SIDE * sizeof *matrix) - 1;
  for (int row = 1; row <= SIDE; row++)
    matrix[row] = new_row(SIDE);
  double total = 0;
  for (int round = 0; round < 2000; round++) {
    matrix[1 + round % SIDE][1 + round % 7] = round;
    total += sum_by_columns(matrix, SIDE);
  }
  for (int row = 1; row <= SIDE; row++)
    free(matrix[row] + 1);
  free((void *)(matrix + 1));
  printf("%.0f\n", total);
  return 0;
}
