// sweeps MEGABYTES THREADS: keeps that much alive and that many threads asleep, while it frees enough for
// several sweeps. Prints the CPU seconds for each GB freed.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK = 1000 };

static void *volatile chain, *volatile latest;

static void *doze(void *unused) {
  pause();
  return unused;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  const long live = strtol(argv[1], 0, 10) * 1000000, threads = strtol(argv[2], 0, 10);
  for (long made = 0; made < threads; made++)
    pthread_create(&(pthread_t){0}, 0, doze, 0);
  for (long kept = 0; kept < live; kept += BLOCK) {
    void **block = memset(malloc(BLOCK), 1, BLOCK);
    *block = chain;
    chain = (void *)block;
  }
  const long to_free = 4000000000 + live;
  const clock_t start = clock();
  for (long freed = 0; freed < to_free; freed += BLOCK)
    free(latest = malloc(BLOCK));
  printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC / ((double)to_free / 1e9));
}
