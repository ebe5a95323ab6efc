// A read that delivers nothing leaves its buffer unwritten, first bytes included.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: unsigned char pixel[3]; -> unsigned char pixel[3]; pixel[0] = 0;
#include <stdio.h>
int main(void) {
  FILE *empty = tmpfile();
  unsigned char pixel[3];
  fread(pixel, 1, sizeof pixel, empty);
  if (pixel[0] > 127) // BUG
    puts("bright");
  return 0;
}
