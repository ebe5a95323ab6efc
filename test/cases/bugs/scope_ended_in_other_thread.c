// expect: stack-use-after-scope
// twin: static volatile int late = 1 -> static volatile int late = 0
// flags: -pthread
// A thread reads a local of main after its block has ended.
#include <pthread.h>
static volatile int late = 1;
static void *peek(void *cell) {
  return (void *)(long)*(volatile int *)cell; // BUG
}
static void peek_from_thread(int *cell) {
  pthread_t thread;
  pthread_create(&thread, 0, peek, cell);
  pthread_join(thread, 0);
}
int main(void) {
  int *volatile kept;
  {
    int value = 1;
    peek_from_thread(kept = &value);
  }
  if (late)
    peek_from_thread(kept);
  return 0;
}
