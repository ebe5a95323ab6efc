// Members of a packet's header that were never set must be reported when the packet is sent.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: header->checksum = 0; -> header->checksum = header->reserved = 0;
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
struct header {
  uint8_t kind, reserved;
  uint16_t checksum;
};
__attribute__((noinline)) static void announce(int fd, const char *body, size_t size) {
  unsigned char packet[1000];
  struct header *header = (struct header *)packet;
  header->kind = 0x21;
  header->checksum = 0;
  memcpy(header + 1, body, size);
  struct iovec part = {packet, sizeof *header + size};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
  sendmsg(fd, &message, 0); // BUG
}
int main(void) {
  int pair[2];
  if (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair))
    return 0;
  announce(pair[0], "a body of twenty-four b.", 24);
}
