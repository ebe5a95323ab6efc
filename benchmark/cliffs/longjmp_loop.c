// Leaves a few frames by longjmp, as an interpreter does on an error.
#include "cliff.h"

#include <setjmp.h>

static jmp_buf handler;

APART static long fail(int depth) {
  char name[40];
  hide(name);
  if (!depth)
    longjmp(handler, 1);
  return fail(depth - 1) + 1;
}

APART static long attempt(void) {
  if (setjmp(handler))
    return 1;
  return fail(4);
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 200000 * scale; i++)
    sum += attempt();
  return sum;
}
