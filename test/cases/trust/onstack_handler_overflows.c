// A handler that runs out of the stack that the runtime lent it is reported, and overwrites nothing.
// expect: stack-overflow
// twin: 1 << 30 -> 1000
#include <signal.h>

// clang-format off
__attribute__((noinline)) static int descend(int depth) { volatile char frame[1000]; frame[0] = 0; return depth ? descend(depth - 1) + frame[0] : 0; } // BUG
// clang-format on

static void handle(int number) { descend(1 << 30); }

int main(void) {
  struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &action, 0);
  return raise(SIGUSR1);
}
