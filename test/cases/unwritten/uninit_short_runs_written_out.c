// Unwritten 4-byte items that were copied into a cleared buffer are no padding when it is written out.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: malloc(64) -> calloc(1, 64)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  char *volatile palette = malloc(64);
  volatile size_t item = 4;
  char row[64] = {0};
  for (int x = 0; x < 64; x += 8)
    memcpy(row + x, palette + x, item);
  fwrite(row, sizeof row, 1, tmpfile()); // BUG
  free(palette);
  return 0;
}
