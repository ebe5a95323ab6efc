// flags: -fscc-uninitialized
// A member that has padding beside it is still written after qsort has moved it.
#include <stdlib.h>
struct sample {
  unsigned char level;
  double time;
  unsigned char channel;
};
static int by_time(const void *a, const void *b) {
  const struct sample *x = a, *y = b;
  return (x->time > y->time) - (x->time < y->time);
}
int main(void) {
  struct sample *all = malloc(256 * sizeof *all);
  for (int i = 0; i < 256; i++)
    all[i].level = i, all[i].time = -i, all[i].channel = 0;
  qsort(all, 256, sizeof *all, by_time);
  for (int i = 0; i < 256; i++)
    if (all[i].level != 255 - i)
      return 1;
  free(all);
}
