// A window's base is biased from deep in a large block, and happens to land in one that has a biased pointer of its own.
#include <stdint.h>
#include <stdlib.h>

static char *volatile by_year, *volatile base;

__attribute__((noinline)) void attach(char *input, long position) { base = input - position; }

int main(void) {
  char *volatile table = calloc(100, 1), *volatile file = calloc(8 << 20, 1);
  by_year = table - 1900;
  by_year[1950] = 1;
  char *volatile input = file + (4 << 20);
  volatile uintptr_t from = (uintptr_t)input, to = (uintptr_t)table + 40;
  volatile long position = from - to;
  attach(input, position);
  return base[position];
}
