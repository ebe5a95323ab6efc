// expect: heap-buffer-overflow
// twin: malloc(4) -> malloc(8)
// The kernel stores the sender's address up to the length that went in.
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(void) {
  int ends[2];
  char byte = 0;
  struct sockaddr_un automatic = {AF_UNIX};
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  bind(ends[0], (struct sockaddr *)&automatic, sizeof(sa_family_t)); // An 8-byte abstract name.
  send(ends[0], &byte, 1, 0);
  struct iovec data = {&byte, 1};
  struct msghdr message = {malloc(4), sizeof automatic, &data, 1};
  return recvmsg(ends[1], &message, 0) != 1; // BUG
}
