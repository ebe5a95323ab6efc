// flags: -fscc-uninitialized
// twin: "none" -> "80"
// expect: use-of-uninitialized-value
// Setting a bit-field in one new block must not hide an unwritten local elsewhere.
#include <stdio.h>
#include <stdlib.h>
struct session {
  unsigned active : 1, id : 31;
};
struct session *current;
__attribute__((noinline)) void open_session(void) {
  current = malloc(sizeof *current);
  current->active = 1;
}
int main(void) {
  open_session();
  int port;
  sscanf("none", "%d", &port);
  if (port > 1024) // BUG
    puts("high");
  return 0;
}
