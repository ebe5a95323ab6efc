// An unwritten byte that is widened, scaled and stored is still unwritten.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: malloc(16) -> calloc(1, 16)
#include <stdio.h>
#include <stdlib.h>
struct lamp {
  int id, brightness;
};
__attribute__((noinline)) static void apply(struct lamp *lamp, const unsigned char *percent) {
  lamp->brightness = percent[8] * 10;
}
int main(void) {
  unsigned char *volatile percent = malloc(16);
  struct lamp lamp;
  apply(&lamp, percent);
  if (lamp.brightness > 100) // BUG
    puts("too bright");
  free(percent);
  return 0;
}
