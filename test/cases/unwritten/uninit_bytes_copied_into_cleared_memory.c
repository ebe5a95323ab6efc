// Unwritten bytes stay unwritten when they are copied into a block from calloc.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: malloc(64) -> calloc(1, 64)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  unsigned char *volatile draft = malloc(64);
  unsigned char *volatile rota = calloc(1, 64);
  memcpy(rota, draft, 64);
  if (rota[20] == 0) // BUG
    puts("day off");
  free(draft);
  free(rota);
  return 0;
}
