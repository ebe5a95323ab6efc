// Sixteen threads replace small blocks, and keep almost nothing.
#include "cliff.h"

#include <pthread.h>

static long rounds;

static void *work(void *unused) {
  for (long i = 0; i < 30000 * rounds; i++) {
    free(hide(malloc(8 + i * 37 % 400)));
    free(hide(malloc(8 + i * 59 % 400)));
    free(hide(malloc(8 + i * 71 % 400)));
    free(hide(malloc(8 + i * 89 % 400)));
  }
  return unused;
}

static long run(long scale) {
  enum { THREADS = 16 };
  pthread_t threads[THREADS];
  rounds = scale;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
  return scale;
}
