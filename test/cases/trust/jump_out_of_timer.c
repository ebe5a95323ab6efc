// A timer's handler leaves by siglongjmp, as a timeout does, wherever in a check it finds the thread.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

enum { SIZE = 1 << 30, STEP = 1 << 14 };
static sigjmp_buf timed_out;

static void onTimer(int number) { siglongjmp(timed_out, 1); }

__attribute__((noinline)) static int peek(const volatile char *cell) { return *cell; }

int main(void) {
  static volatile long at;
  char *heap = calloc(SIZE, 1);
  signal(SIGALRM, onTimer);
  for (int round = 0; round < 100; round++) {
    if (!sigsetjmp(timed_out, 1)) {
      setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200}}, NULL);
      for (;; at = (at + STEP) % SIZE)
        peek(heap + at);
    }
    char *volatile large = malloc(1 << 20);
    if (!large)
      abort();
    free(large);
  }
  return 0;
}
