// Unwritten text must be reported when strncpy copies it, since it looks for the end.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: *volatile field = malloc(32) -> *volatile field = calloc(1, 32)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  char *volatile field = malloc(32);
  char *volatile caption = malloc(32);
  strncpy(caption, field, 20); // BUG
  if (caption[0] == ' ')
    puts("padded");
  free(field);
  free(caption);
  return 0;
}
