// expect: memcpy-param-overlap
// asan: caught
// twin: shift = 4 -> shift = 16
// The ranges of a memcpy overlap.
#include <string.h>
char text[64];
static volatile int shift = 4, size = 16;
int main(void) {
  memcpy(text + shift, text, size); // BUG
  return 0;
}
