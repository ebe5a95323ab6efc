// RUN: %scc-cc -w -O0 %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 %s -o %t && %every-bug %s %t
// RUN: %reports %t 1 | grep "a 3-byte object of the pool 'words'"
// The macros vanish under another compiler.
// RUN: %clang-cc -w -I%build/include %s -o %t.plain && %t.plain 1
#include <scc/pool.h>
#include <stdlib.h>

struct arena {
  char *next;
};

static char *take(struct arena *arena, size_t size) {
  char *object = arena->next;
  arena->next += size;
  SCC_POOL_REGISTER(arena, object, size);
  return object;
}

int main(int argc, char **argv) {
  volatile int over = atoi(argv[1]);
  char on_stack[200];
  struct arena outer = {malloc(1000)}, local = {on_stack};
  SCC_POOL_SET_NAME(&outer, "words");
  volatile char *first = take(&outer, 3), *second = take(&outer, 5);
  first[2 + over] = 1; // BUG pool-buffer-overflow

  struct arena inner = {take(&outer, 100)};
  SCC_POOL_SET_PARENT(&inner, &outer);
  volatile char *nested = take(&inner, 7), *stacked = take(&local, 40);
  nested[6 + over] = 1;   // BUG pool-buffer-overflow
  stacked[39 + over] = 1; // BUG pool-buffer-overflow

  if (over)
    SCC_POOL_UNREGISTER(&outer, (void *)second);
  *second = 1; // BUG pool-use-after-free
  if (over)
    SCC_POOL_UNREGISTER_ALL(&outer);
  *nested = 1; // BUG pool-use-after-free
}
