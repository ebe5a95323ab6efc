// Recurses with a small alloca in each frame.
#include "cliff.h"

#include <alloca.h>

APART static long descend(long depth) {
  long *mine = hide(alloca(16 + depth * 8));
  *mine = depth;
  return depth ? descend(depth - 1) + *mine : 0;
}

static long run(long scale) {
  long sum = 0;
  for (long i = 0; i < 50000 * scale; i++)
    sum += descend(40 + i % 8);
  return sum;
}
