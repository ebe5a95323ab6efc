// Many threads call a function that has an escaping local.
// flags: -fsanitize=address
#include "cliff.h"

#include <pthread.h>

APART static long next(long number) { return ++*(long *)hide(&number); }

static void *add_up(void *rounds) {
  long sum = 0;
  for (long i = 0; i < (long)rounds; i++)
    sum += next(i);
  return (void *)sum;
}

static long run(long scale) {
  enum { THREADS = 64 };
  pthread_t threads[THREADS];
  long sum = 0;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, add_up, (void *)(50000 * scale));
  for (int i = 0; i < THREADS; i++) {
    void *part = 0;
    pthread_join(threads[i], &part);
    sum += (long)part;
  }
  return sum;
}
