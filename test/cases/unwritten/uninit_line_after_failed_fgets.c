// A heap line that fgets never filled must be reported when a hand-written comparison folds its case.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: malloc(1200) -> calloc(1, 1200)
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) static int starts_with(const char *text, const char *word) {
  for (; *word; text++, word++)
    if (!*text || tolower(*text) != tolower(*word)) // BUG
      return 0;
  return 1;
}
int main(void) {
  FILE *mail = tmpfile();
  char *line = malloc(1200);
  fgets(line, 1200, mail); /* The file has ended. */
  puts(starts_with(line, "From:") ? "header" : "body");
  free(line);
}
