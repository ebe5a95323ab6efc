// The distance to another object leads out of a member or a thread-local on purpose. Taking it must not
// excuse that array's own overflows.
// RUN: for level in -O0 -O2; do %scc-cc -w $level -fscc-fields %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int over, last = 3;

struct sorter {
  long keys[4];
  long count;
};

static _Thread_local long thread_keys[4];
static long global_values[4];

APART static void swap_values(long *keys, long *values) {
  long *key = keys + last;
  long distance = values - keys;
  long kept = key[distance];
  key[distance] = key[distance - 1];
  memmove(key + distance - 1, &kept, (size_t)(last + 1) * 2);
  key[over] = 1; // BUG intra-object-overflow
}

APART static void set_value(long *values) {
  thread_keys[last + (values - thread_keys)] = 1;
  thread_keys[last + over] = 1; // BUG global-buffer-overflow
}

int main(int argc, char **argv) {
  over = atoi(argv[argc - 1]);
  struct sorter local = {0};
  struct sorter *block = calloc(1, sizeof *block);
  long local_values[4] = {0};
  long *volatile homes[] = {calloc(4, sizeof(long)), local_values, global_values};
  for (int i = 0; i < 3; i++) {
    swap_values(local.keys, homes[i]);
    swap_values(block->keys, homes[i]);
    set_value(homes[i]);
  }
}
