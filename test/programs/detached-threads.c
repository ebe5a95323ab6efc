// Threads hand their rings of detached frames on as they end, and share rings once all are kept. Each still
// has its locals to itself, and a use after return is still found.
// RUN: %scc-cc -w -O1 -pthread -fsanitize=address %s -o %t && %every-bug %s %t
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 100, WAVES = 3 };

static pthread_barrier_t all_running;
static volatile int faulty, sink;
static int *volatile stale;

__attribute__((noinline)) static void keep(int *local) { stale = local; }

__attribute__((noinline)) static int nest(int number, int depth) {
  int local = number;
  keep(&local);
  if (depth)
    nest(number + 1, depth - 1);
  if (*(volatile int *)&local != number)
    abort();
  return local;
}

static void *work(void *number) {
  nest((int)(long)number, 3);
  pthread_barrier_wait(&all_running);
  for (int i = 0; i < 2000; i++)
    nest((int)(long)number + i, 3);
  return 0;
}

static void *use_late(void *unused) {
  nest(0, 0);
  if (faulty)
    sink = *stale; // BUG stack-use-after-return
  return unused;
}

int main(int argc, char **argv) {
  faulty = atoi(argv[argc - 1]);
  pthread_t threads[THREADS];
  pthread_barrier_init(&all_running, 0, THREADS);
  for (int wave = 0; wave < WAVES; wave++) {
    for (long i = 0; i < THREADS; i++)
      pthread_create(&threads[i], 0, work, (void *)(i << 16));
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], 0);
  }
  pthread_create(threads, 0, use_late, 0);
  pthread_join(threads[0], 0);
}
