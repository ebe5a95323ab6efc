// expect: heap-use-after-free
// flags: -pthread
// twin:   free(job); -> ;
// A worker signals a job's condition variable after the job's owner has freed it.
#include <pthread.h>
#include <stdlib.h>

struct job {
  long id;
  pthread_cond_t finished;
};

static void *worker(void *argument) {
  struct job *job = argument;
  pthread_cond_signal(&job->finished); // BUG
  return NULL;
}

int main(void) {
  struct job *job = calloc(1, sizeof *job);
  pthread_cond_init(&job->finished, NULL);
  free(job);
  pthread_t thread;
  pthread_create(&thread, NULL, worker, job);
  return pthread_join(thread, NULL);
}
