// Parks threads, and makes them jump out of what they are doing, at whatever instruction a signal
// finds them. Meanwhile others allocate, map, register and check. Nothing may hang or be reported,
// and at the end an error must still be caught.
// usage: interruptions SECONDS SEED [overflow]
// RUN: %scc-cc -O2 -pthread %s -o %t && %t 3 1
// RUN: %reports %t 1 2 overflow | grep pool-buffer-overflow
// RUN: %scc-cc -O0 -pthread %s -o %t && %t 1 3
#include <pthread.h>
#include <scc/pool.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { CHECKERS = 2, CHANGERS = 2, THREADS = CHECKERS + CHANGERS };
enum { HUGE = 256 << 20, CELLS = 4096, CELL = 24, PAGE = 4096, PATIENCE_SECONDS = 60 };

static char *huge, *arena, *cells[CELLS], table[100];
static atomic_bool done;
static atomic_long rounds[THREADS + 1];
static sem_t parked, resumed, running;

static _Thread_local sigjmp_buf start_over;
static _Thread_local volatile sig_atomic_t may_jump;
static _Thread_local unsigned seed;

static size_t pick(size_t limit) { return (size_t)rand_r(&seed) % limit; }

static void require(bool holds, const char *what) {
  if (!holds) {
    puts(what);
    exit(1);
  }
}

__attribute__((noinline)) static char peek(const volatile char *p, size_t at) { return p[at]; }

// The pointer leaves its object, which must be marked for the way back to be allowed.
__attribute__((noinline)) static char peekFromAfar(char *p, const char *elsewhere, size_t at) {
  volatile ptrdiff_t distance = (ptrdiff_t)((size_t)elsewhere - (size_t)p);
  char *volatile biased = p + distance;
  return peek(biased, at - (size_t)distance);
}

// A jump leaves these frames' traces behind, for later frames to run into.
__attribute__((noinline)) static void useStack(size_t depth) {
  char fixed[50], variable[1 + pick(300)];
  memset(fixed, 1, sizeof fixed);
  memset(variable, 2, sizeof variable);
  if (depth)
    useStack(depth - 1);
  require(peek(fixed, pick(sizeof fixed)) + peek(variable, pick(sizeof variable)) == 3,
          "a local changed");
}

// Each of these leaves the inline path now and then. None may lock, so all can be interrupted.
static void check(void) {
  size_t cell = pick(CELLS);
  switch (pick(5)) {
  case 0:
    require(peek(huge + pick(HUGE / PAGE) * PAGE, 0) == 0, "the huge block changed");
    break;
  case 1:
    require(peek(cells[cell], pick(CELL)) == (char)cell, "a cell changed");
    break;
  case 2:
    require(peekFromAfar(cells[cell | 1], table, pick(CELL)) == (char)(cell | 1), "a cell changed");
    break;
  case 3:
    require(peek(huge, pick(HUGE / 1024)) + peek(table, pick(sizeof table)) == 0, "zeros changed");
    break;
  default:
    useStack(pick(6));
  }
}

static void useObject(char *p, size_t size) {
  size_t at = pick(size);
  p[at] = 7;
  require((pick(2) ? peek(p, at) : peekFromAfar(p, table, at)) == 7, "an object changed");
}

static void change(char *own_arena) {
  size_t size = 1 + pick(pick(8) ? 1000 : 1 << 20);
  char *p = NULL;
  switch (pick(3)) {
  case 0:
    require((p = malloc(size)) != NULL, "malloc failed");
    useObject(p, size);
    free(p);
    break;
  case 1:
    p = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(p != MAP_FAILED, "mmap failed");
    useObject(p, size);
    munmap(p, size);
    break;
  default: // Beside the cells that are being checked, and in the same tree.
    p = own_arena + pick(CELLS) * CELL;
    pool_register(own_arena, p, CELL);
    useObject(p, CELL);
    if (pick(2))
      pool_unregister(own_arena, p);
  }
}

static void *work(void *argument) {
  size_t number = (size_t)((atomic_long *)argument - rounds);
  seed = (unsigned)atomic_exchange(&rounds[number], 0);
  sem_post(&running);
  sigsetjmp(start_over, 1);
  may_jump = number < CHECKERS;
  for (; !done; rounds[number]++) {
    if (number < CHECKERS)
      check();
    else
      change(arena + (1 + number - CHECKERS) * CELLS * CELL);
  }
  may_jump = false;
  return NULL;
}

static void waitFor(sem_t *semaphore) {
  while (sem_wait(semaphore))
    continue;
}

static void onPark(int number) {
  sem_post(&parked);
  waitFor(&resumed);
  check(); // Perhaps on top of this thread's own malloc.
  sem_post(&running);
}

static void onJump(int number) {
  if (may_jump)
    siglongjmp(start_over, 1);
}

// With a thread parked, this one and the checkers must get on.
static void interrupt(const pthread_t *threads) {
  size_t victim = pick(THREADS);
  if (victim < CHECKERS && pick(2)) {
    pthread_kill(threads[victim], SIGUSR2);
    return;
  }
  pthread_kill(threads[victim], SIGUSR1);
  waitFor(&parked);
  size_t other = victim ? 0 : 1;
  long before = rounds[other];
  for (size_t count = pick(200); count || rounds[other] == before; count -= count != 0)
    check();
  sem_post(&resumed);
  waitFor(&running);
}

static void setUp(void) {
  huge = calloc(HUGE, 1);
  arena = malloc((size_t)(1 + CHANGERS) * CELLS * CELL);
  for (size_t i = 0; i < CELLS; i++) {
    pool_register(cells, cells[i] = arena + i * CELL, CELL);
    memset(cells[i], (int)i, CELL);
  }
  sem_init(&parked, 0, 0);
  sem_init(&resumed, 0, 0);
  sem_init(&running, 0, 0);
  struct sigaction action = {.sa_handler = onPark};
  sigaddset(&action.sa_mask, SIGUSR2);
  sigaction(SIGUSR1, &action, NULL);
  action.sa_handler = onJump;
  sigaction(SIGUSR2, &action, NULL);
}

int main(int argc, char **argv) {
  require(argc >= 3, "usage: interruptions SECONDS SEED [overflow]");
  time_t end = time(NULL) + strtol(argv[1], NULL, 10);
  seed = (unsigned)strtoul(argv[2], NULL, 10);
  setUp();
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    rounds[i] = rand_r(&seed);
    pthread_create(&threads[i], NULL, work, &rounds[i]);
    waitFor(&running);
  }
  for (; time(NULL) <= end; rounds[THREADS]++) {
    alarm(PATIENCE_SECONDS);
    usleep(pick(50));
    interrupt(threads);
  }
  done = true;
  for (size_t i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  printf("%ld interruptions, %ld checks, %ld changes\n", (long)rounds[THREADS], (long)rounds[0],
         (long)rounds[CHECKERS]);
  // A mark that had to be guessed may have gone to the arena, so this is a new one.
  char *last = malloc((size_t)2 * CELL);
  pool_register(last, last, CELL);
  pool_register(last, last + CELL, CELL);
  return argc > 3 && peek(last, CELL);
}
