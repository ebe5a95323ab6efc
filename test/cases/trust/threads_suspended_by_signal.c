// flags: -pthread
// A collector stops a worker with a signal, scans the memory that the worker was reading, and lets it go.
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 1 << 30, STEP = 1 << 14 };
static sem_t answered;
static atomic_int resumed, done;
static char *heap;

__attribute__((noinline)) static int peek(const volatile char *cell) { return *cell; }

static void onStop(int signal) {
  sem_post(&answered);
  while (!atomic_load(&resumed))
    usleep(10); // NOLINT(bugprone-signal-handler): it only makes a system call.
  sem_post(&answered);
}

static void *work(void *unused) {
  for (long at = 0; !atomic_load(&done); at = (at + STEP) % (SIZE / 2))
    peek(heap + at);
  return NULL;
}

int main(void) {
  alarm(20);
  heap = calloc(SIZE, 1);
  sem_init(&answered, 0, 0);
  signal(SIGUSR1, onStop);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  for (long round = 0; round < 200; round++) {
    usleep(100);
    atomic_store(&resumed, 0);
    pthread_kill(worker, SIGUSR1);
    sem_wait(&answered);
    peek(heap + SIZE / 2 + round * 64 * STEP);
    atomic_store(&resumed, 1);
    sem_wait(&answered);
  }
  atomic_store(&done, 1);
  pthread_join(worker, NULL);
}
