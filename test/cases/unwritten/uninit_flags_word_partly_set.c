// A constructor forgets to clear a flags word. One bit is cleared later, and another, never written, is tested.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: &= ~DIRTY -> &= ~OPEN
#include <stdio.h>
#include <stdlib.h>
enum { OPEN = 1, AT_END = 2, DIRTY = 4 };
struct cursor {
  long position;
  unsigned flags;
};
__attribute__((noinline)) void seek(struct cursor *c, long to) {
  c->position = to;
  c->flags &= ~DIRTY;
}
int main(int argc, char **argv) {
  struct cursor *c = malloc(sizeof *c);
  seek(c, argc);
  if (c->flags & OPEN) // BUG
    puts("open");
  free(c);
  return 0;
}
