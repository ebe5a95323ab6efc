// Reports from several threads never interleave.
// RUN: %scc-cc -pthread %s -o %t && %t
// RUN: env SCC_OPTIONS=halt_on_error=0 %reports %t over | grep -oE '^SUMMARY|==ERROR' | tr -d '\n' | FileCheck %s
// CHECK: {{^(==ERRORSUMMARY){4}$}}
#include <pthread.h>
#include <stdlib.h>

static pthread_barrier_t start;
static int over;

#define WORKER(name)                                                                               \
  static void *name(void *block) {                                                                 \
    pthread_barrier_wait(&start);                                                                  \
    return (void *)(long)((volatile char *)block)[over];                                           \
  }
WORKER(a)
WORKER(b)
WORKER(c)
WORKER(d) // BUG

int main(int argc, char **argv) {
  void *(*workers[])(void *) = {a, b, c, d};
  pthread_t threads[4];
  over = argc - 1;
  pthread_barrier_init(&start, NULL, 4);
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, workers[i], malloc(1));
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
}
