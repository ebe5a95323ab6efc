// asan: missed
// Reads a block that nothing has written.
#include <stdlib.h>
static volatile char sink;
int main(void) {
  volatile char *block = malloc(8);
  sink = block[3]; // BUG
  return 0;
}
