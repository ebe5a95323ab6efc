// Switches between fibers whose stacks are heap blocks.
#include "cliff.h"

#include <ucontext.h>

enum { FIBERS = 64 };
static ucontext_t scheduler, fibers[FIBERS];
static long running, turns;

APART static void take_turn(void) {
  char note[64];
  turns += snprintf(note, sizeof note, "%ld", running);
  swapcontext(&fibers[running], &scheduler);
}

static void work(void) {
  for (;;)
    take_turn();
}

static long run(long scale) {
  for (int i = 0; i < FIBERS; i++) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack = (stack_t){.ss_sp = malloc(65536), .ss_size = 65536};
    makecontext(&fibers[i], work, 0);
  }
  long sum = 0;
  for (long i = 0; i < 50000 * scale; i++) {
    swapcontext(&scheduler, &fibers[running = i % FIBERS]);
    sum += turns;
  }
  return sum;
}
