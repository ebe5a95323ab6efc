// A signal mask that was never set must be reported when sigaction hands it to the kernel.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: action.sa_flags = SA_RESTART; -> action.sa_flags = SA_RESTART, sigemptyset(&action.sa_mask);
#include <signal.h>
static void on_resize(int number) {}
int main(void) {
  struct sigaction action;
  action.sa_flags = SA_RESTART;
  action.sa_handler = on_resize;
  return sigaction(SIGWINCH, &action, 0); // BUG
}
