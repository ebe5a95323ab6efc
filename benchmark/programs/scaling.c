// scaling LIVE THREADS: prints the CPU nanoseconds that replacing a block takes, and then reading
// one, while each thread keeps its share of LIVE blocks.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 8000000, MOST_THREADS = 64 };

static long live, steps;

struct costs {
  double replacing, reading;
  long sum;
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void *work(void *result) {
  struct costs *costs = result;
  long *volatile *blocks = (long **)calloc(live, sizeof *blocks);
  double start = 0;
  for (long step = -live - steps, i = 0; step < steps; step++, i = i + 1 == live ? 0 : i + 1) {
    if (step == 0) // The heap has reached its full size by now.
      start = now();
    free(blocks[i]);
    blocks[i] = malloc(40);
    *blocks[i] = step;
  }
  double middle = now();
  long sum = 0;
  for (long step = 0, i = 0; step < steps; step++, i = i + 1 == live ? 0 : i + 1)
    sum += *blocks[i];
  *costs = (struct costs){middle - start, now() - middle, sum};
  for (long i = 0; i < live; i++)
    free(blocks[i]);
  free((void *)blocks);
  return NULL;
}

int main(int argc, char **argv) {
  long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
  if (count < 1 || count > MOST_THREADS)
    return 2;
  live = strtol(argv[1], NULL, 10) / count;
  steps = STEPS / count;
  pthread_t threads[MOST_THREADS];
  struct costs costs[MOST_THREADS], total = {0};
  for (long i = 0; i < count; i++)
    pthread_create(&threads[i], NULL, work, &costs[i]);
  for (long i = 0; i < count; i++) {
    pthread_join(threads[i], NULL);
    total.replacing += costs[i].replacing;
    total.reading += costs[i].reading;
  }
  printf("%.2f %.2f\n", total.replacing / STEPS, total.reading / STEPS);
  return 0;
}
