// expect: intra-object-overflow
// twin: argc - 1; -> argc;
// flags: -fscc-fields
// A last member may run on upwards, but never down into the members before it.
#include <stdlib.h>
struct line {
  int is_trusted;
  char text[12];
};
int main(int argc, char **argv) {
  struct line *volatile line = calloc(1, sizeof *line);
  volatile int length = argc - 1;
  line->text[length - 1] = 1; // BUG
  return line->is_trusted != 0;
}
