// FD_SET of a descriptor above 1023, which writes into the object's next fd_set, must be reported.
// expect: intra-object-overflow
// twin: 1100 + argc -> 1022 + argc
// flags: -fscc-fields
#include <sys/select.h>
class Poller {
  fd_set readers, writers, broken;
  int highest = -1;

public:
  Poller() {
    FD_ZERO(&readers);
    FD_ZERO(&writers);
    FD_ZERO(&broken);
  }
  __attribute__((noinline)) void watch(int fd) {
    FD_SET(fd, &readers); // BUG
    highest = fd;
  }
};
int main(int argc, char **) {
  Poller *volatile poller = new Poller;
  poller->watch(1100 + argc);
  delete poller;
}
