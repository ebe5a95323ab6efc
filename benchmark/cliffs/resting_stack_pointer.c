// An interpreter's stack pointer rests one cell before its stack whenever that is empty.
#include "cliff.h"

struct cell {
  long kind, number, text;
};
static struct cell stack[256], *top = stack - 1;

static struct cell *push(struct cell *at, long number) {
  (++at)->number = number;
  return at;
}

static struct cell *pop(struct cell *at, long *sum) {
  *sum += at->number;
  return at - 1;
}

static long run(long scale) {
  struct cell *(*volatile enter)(struct cell *, long) = push;
  struct cell *(*volatile leave)(struct cell *, long *) = pop;
  long sum = 0;
  for (long i = 0; i < 3000000 * scale; i++)
    top = leave(enter(top, i & 7), &sum);
  return sum;
}
