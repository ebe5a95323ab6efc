// A number put together from unwritten bytes with shifts and | is unwritten.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: packet[0] = 4; -> packet[8] = packet[9] = 4;
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) static unsigned port_of(const unsigned char *packet) {
  return packet[8] << 8 | packet[9];
}
int main(void) {
  unsigned char *volatile packet = malloc(32);
  packet[0] = 4;
  if (port_of(packet) < 1024) // BUG
    puts("privileged");
  free(packet);
  return 0;
}
