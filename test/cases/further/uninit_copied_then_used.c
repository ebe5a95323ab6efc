// expect: use-of-uninitialized-value
// twin: first->low = argc -> first->high = first->low = argc
// flags: -fscc-uninitialized
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct range {
  long low, high;
};
int main(int argc, char **argv) {
  struct range *volatile first = malloc(sizeof *first), *volatile second = malloc(sizeof *second);
  first->low = argc;
  memcpy(second, first, sizeof *first);
  if (second->high > second->low) // BUG
    puts("open");
  return 0;
}
