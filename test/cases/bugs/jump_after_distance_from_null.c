// expect: heap-buffer-overflow
// twin: (scores - names) -> 0
// The distance from a null pointer leads into no object, so it must not excuse jumps into the other one.
#include <stdlib.h>

__attribute__((noinline)) static long count(char *values, char *keys, char **seen) {
  const long offset = values - keys;
  if (values)
    *seen = keys + offset;
  return offset;
}

static char *volatile seen, *volatile nothing;
static volatile long index_;

int main(void) {
  char *volatile names = calloc(32, 1), *volatile scores = calloc(32, 1);
  count(nothing, scores, (char **)&seen);
  index_ = (scores - names);
  names[index_] = 1; // BUG
}
