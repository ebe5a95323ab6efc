// memcmp over a section whose last byte was never read in must be reported.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: 4 + argc -> 5 + argc
// twin: fputs("Met" -> fputs("Meta"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static int is_metadata(FILE *file, int length) {
  unsigned char *section = malloc(length + 20);
  section[0] = length >> 8;
  section[1] = length;
  if (fread(section + 2, 1, length - 2, file) != length - 2)
    exit(0);
  if (memcmp(section + 2, "Meta", 4) == 0) // BUG
    puts("metadata");
  free(section);
  return 0;
}
int main(int argc, char **argv) {
  FILE *file = tmpfile();
  fputs("Met", file);
  rewind(file);
  return is_metadata(file, 4 + argc);
}
