// A signature that a short read filled only in part must be reported where it is compared.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: fputs("PI" -> fputs("PIC"
#include <stdio.h>
#include <string.h>
struct source {
  int (*pull)(struct source *, void *, int);
  FILE *file;
};
static int pull_from_file(struct source *s, void *to, int count) {
  return fread(to, 1, count, s->file);
}
__attribute__((noinline)) static int is_picture(struct source *s) {
  char magic[16];
  if (s->pull(s, magic, 6) <= 0) /* Any count above zero passes for success. */
    return 0;
  return strncmp(magic, "PIC", 3) == 0; // BUG
}
int main(void) {
  struct source source = {pull_from_file, tmpfile()}, *volatile s = &source;
  fputs("PI", source.file);
  rewind(source.file);
  puts(is_picture(s) ? "picture" : "other");
}
