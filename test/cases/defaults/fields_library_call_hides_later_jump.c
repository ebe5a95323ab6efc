// -fscc-fields only adds reports: correct libc calls on a member, in a loop, must not hide a later wild index.
// expect: global-buffer-overflow
// flags: -fscc-fields
// twin: -1100 * argc -> 11 * argc
#include <stdio.h>
#include <string.h>
struct dial {
  char label[16];
  int position;
};
static const int cosine[16] = {100,  92,  71,  38,  0, -38, -71, -92,
                               -100, -92, -71, -38, 0, 38,  71,  92};
__attribute__((noinline)) void announce(struct dial *dial, const char *keys) {
  for (; *keys; keys++)
    if (*keys == '?')
      puts(dial->label);
}
int main(int argc, char **argv) {
  static struct dial dial = {"bass"};
  announce(&dial, "+?-");
  dial.position = -1100 * argc;
  printf("%s %d\n", dial.label, cosine[dial.position]); // BUG
  return 0;
}
