// expect: stack-overflow
// asan: caught
// twin: limit = -1 -> limit = 100
// flags: -pthread
// A thread recurses without end.
#include <pthread.h>
static volatile long limit = -1, sink;
__attribute__((noinline)) static void descend(long depth) {
  if (depth != limit)
    descend(depth + 1); // BUG
  sink = depth;
}
static void *work(void *unused) {
  descend(0);
  return unused;
}
int main(void) {
  pthread_t thread;
  return pthread_create(&thread, 0, work, 0) || pthread_join(thread, 0);
}
