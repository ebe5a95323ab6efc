// expect: use-of-uninitialized-value
// twin: malloc(256) -> calloc(256, 1)
// flags: -fscc-uninitialized
// Most of the packet is whatever the heap held.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
  char *volatile packet = malloc(256);
  strcpy(packet, "hello");
  return write(open("packet", O_WRONLY | O_CREAT, 0600), packet, 256) != 256; // BUG
}
