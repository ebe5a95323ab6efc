// expect: heap-buffer-overflow
// twin: malloc(16) -> malloc(24)
// fread stores a partial item too, and does not count it.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  static char file[24];
  FILE *in = fmemopen(file, sizeof file, "r");
  char *header = malloc(16);
  volatile size_t size = 64;
  return (int)fread(header, size, 1, in); // BUG
}
