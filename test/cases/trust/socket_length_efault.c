// The kernel answers a bad length pointer with EFAULT. The check must not load through it first.
#include <errno.h>
#include <sys/socket.h>

int main(void) {
  int ends[2];
  struct sockaddr_storage name;
  socklen_t *volatile unmapped = (socklen_t *)8;
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  return getsockname(ends[0], (struct sockaddr *)&name, unmapped) != -1 || errno != EFAULT;
}
