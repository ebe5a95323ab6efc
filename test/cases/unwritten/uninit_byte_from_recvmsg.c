// flags: -fscc-uninitialized
// A byte that the kernel stores through an iovec has been written, whatever its value.
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
__attribute__((noinline)) int last_byte_of_packet(int from) {
  unsigned char packet[1500];
  struct iovec part = {packet, sizeof packet};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
  long size = recvmsg(from, &message, 0);
  if (size > 0 && packet[size - 1] >= 128)
    return 1;
  return 0;
}
int main(void) {
  int ends[2], high = 0;
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  for (int checksum = 0; checksum < 256; checksum++) {
    unsigned char sent[5] = {'p', 'i', 'n', 'g', checksum};
    write(ends[1], sent, sizeof sent);
    high += last_byte_of_packet(ends[0]);
  }
  return high != 128;
}
