// expect: use-of-uninitialized-value
// twin: return names[4 + argc][0] -> names[4 + argc] = ""; return names[4 + argc][0]
// flags: -fscc-uninitialized
#include <stdlib.h>
int main(int argc, char **argv) {
  char **volatile names = calloc(2, sizeof *names);
  names = realloc(names, 8 * sizeof *names);
  return names[4 + argc][0]; // BUG
}
