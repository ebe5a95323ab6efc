// Overflows in two places, each of them three times, if it is given an argument.
#include <stdio.h>
#include <stdlib.h>

#ifdef DEFAULTS
const char *__scc_default_options(void) { return DEFAULTS; }
#endif

static void first(volatile char *p, int index) {
  p[index] = 0; // BUG
}

static void second(volatile char *p, int index) {
  p[index] = 0; // BUG
}

int main(int argc, char **argv) {
  char *block = malloc(2);
  for (int round = 0; round < 3; round++) {
    first(block, argc);
    second(block, argc);
  }
  free(block);
  puts("went on");
  return 0;
}
