// expect: heap-use-after-free
// twin: free(length); -> ;
// The length is read and written too.
#include <stdlib.h>
#include <sys/socket.h>

int main(void) {
  int ends[2], type;
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  socklen_t *volatile length = malloc(sizeof *length);
  *length = sizeof type;
  free(length);
  getsockopt(ends[0], SOL_SOCKET, SO_TYPE, &type, length); // BUG
  return 0;
}
