// A subscript that names an array member stays in that member, with no flag.
// expect: intra-object-overflow
// twin: 17 + argc -> 14 + argc
#include <stdlib.h>
struct palette {
  int count;
  unsigned char red[16], green[16];
  int transparent;
};
__attribute__((noinline)) void set_red(struct palette *palette, int index) {
  palette->red[index] = 255; // BUG
}
int main(int argc, char **argv) {
  struct palette *palette = calloc(1, sizeof *palette);
  set_red(palette, 17 + argc);
  return palette->green[2] == 1;
}
