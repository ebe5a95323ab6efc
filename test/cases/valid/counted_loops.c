// Loops whose range check fails, or nearly does, though each access is good.
#include <stdlib.h>

#define OPAQUE __attribute__((noinline))
static volatile long count = 100;

OPAQUE long sum_chosen(const long *cells, const char *chosen, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    if (chosen[i])
      sum += cells[i];
  return sum;
}

OPAQUE long sum_one_based(const long *cells, long n) {
  long sum = 0;
  for (long i = 1; i <= n; i++)
    sum += cells[i];
  return sum;
}

OPAQUE long sum_strided(const long *cells, long step, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += cells[i * step];
  return sum;
}

// What the loop leaves in its variables must come from whichever copy ran.
OPAQUE long *fill(long *next, long n, long *last) {
  long value = 0;
  for (long i = 0; i < n; i++)
    *next++ = value = value / 2 + 1;
  *last = value;
  return next;
}

int main(void) {
  long n = count, last = 0;
  long *cells = malloc(n * sizeof *cells), *large = malloc(1000 * n * sizeof *large);
  char *chosen = calloc(2, n);
  if (fill(cells, n, &last) != cells + n || last != 1 ||
      fill(large, 1000 * n, &last) != large + 1000 * n || last != 1)
    return 1;
  chosen[0] = chosen[n - 1] = 1;
  if (sum_chosen(cells, chosen, 2 * n) != 2 || sum_chosen(NULL, chosen + n, n) != 0)
    return 2;
  if (sum_one_based(cells - 1, n) != n)
    return 3;
  if (sum_strided(cells + n - 1, -1, n) != n || sum_strided(cells, 0, 9 * n) != 9 * n ||
      sum_strided(cells, 11, 10) != 10)
    return 4;
  free(cells);
  free(large);
  free(chosen);
  return 0;
}
