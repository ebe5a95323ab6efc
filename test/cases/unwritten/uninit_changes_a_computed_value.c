// flags: -fscc-uninitialized
// The flag must not change what a valid program computes.
#include <stdio.h>
#include <stdlib.h>
struct sample {
  signed char level;
  double time;
  char channel;
};
static int by_time(const void *a, const void *b) {
  const struct sample *x = a, *y = b;
  return (x->time > y->time) - (x->time < y->time);
}
int shifted[256];
int main(void) {
  struct sample *all = malloc(256 * sizeof *all);
  for (int i = 0; i < 256; i++)
    all[i].level = i - 128, all[i].time = -i, all[i].channel = 0;
  qsort(all, 256, sizeof *all, by_time);
  for (int i = 0; i < 256; i++)
    shifted[i] = all[i].level + 128;
  free(all);
  int *volatile results = shifted;
  for (int i = 0; i < 256; i++)
    if (results[i] != 255 - i)
      return printf("%d in place of %d\n", results[i], 255 - i), 1;
}
