// Starts many threads that each do little.
#include "cliff.h"

#include <pthread.h>

static void *work(void *unused) {
  for (size_t size = 8; size < 4000; size += size / 2)
    free(hide(calloc(1, size)));
  return unused;
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 500 * scale; i++) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    sum += 1 + pthread_join(thread, 0);
  }
  return sum;
}
