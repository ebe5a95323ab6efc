// expect: heap-buffer-overflow
// twin: malloc(8) -> malloc(18)
// fgets copies NUL bytes like any others, so strlen does not tell how much it wrote.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char file[] = "ab\0defghijklmnop\n", *line = malloc(8);
  FILE *in = fmemopen(file, sizeof file - 1, "r");
  volatile int limit = 64;
  return !fgets(line, limit, in); // BUG
}
