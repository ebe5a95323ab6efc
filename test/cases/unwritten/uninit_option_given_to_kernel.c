// A socket option's value that was never set must be reported when setsockopt hands it to the kernel.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: patience.tv_sec = 5; -> patience.tv_sec = patience.tv_usec = 5;
#include <sys/socket.h>
#include <sys/time.h>

int main(void) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
    return 2;
  struct timeval patience;
  patience.tv_sec = 5;
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience); // BUG
}
