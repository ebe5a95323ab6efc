// Indices below a base in the middle of a block, of a global and of a thread-local.
#include <stdlib.h>

#define OPAQUE __attribute__((noinline))
static volatile int back = -3;
static long global[64];
extern _Thread_local long per_thread[];
_Thread_local long per_thread[64];

OPAQUE long at(const long *top, int index) { return top[index]; }
OPAQUE long *step(long *top, int index) { return top + index; }
OPAQUE long own(int index) { return (per_thread + 40)[index]; }

int main(void) {
  long *block = calloc(64, sizeof *block), sum = 0;
  for (int middle = 3; middle <= 64; middle++)
    sum += at(block + middle, back) + *step(block + middle, back) + at(global + middle, back);
  free(block);
  return sum + own(back) != 0;
}
