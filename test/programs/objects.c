// The kinds of object and of access that no acceptance case has.
// RUN: %scc-cc -w -O0 %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 %s -o %t && %every-bug %s %t
#include <alloca.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static volatile long over, sink;
static void *volatile kept;
static const char *volatile first_literal = "first", *volatile literal = "abc";

static void copy_list(int count, ...) {
  va_list *list = kept = malloc(sizeof *list - over);
  va_start(*list, count); // BUG heap-buffer-overflow
  kept = list;
  va_end(*list);
}

static void frees(void) {
  static char global[16];
  char local[16];
  void *volatile p = over ? local : NULL;
  free(p); // BUG bad-free
  p = over ? global : NULL;
  free(p); // BUG bad-free
  free(p = malloc(1 << 20));
  p = over ? p : NULL;
  kept = realloc(p, 10); // BUG double-free
}

int main(int argc, char **argv) {
  over = atoi(argv[1]);
  sink = first_literal[0] + literal[3 + over]; // BUG global-buffer-overflow
  const char *value = getenv("SCC_OPTIONS");
  sink = value[strlen(value) + over]; // BUG argv-buffer-overflow

  volatile char *dynamic = alloca(argc + 8);
  dynamic[9 + over] = 1; // BUG stack-buffer-overflow
  for (int round = 0; round < 2; round++) {
    char row[argc];
    kept = row;
    *(volatile char *)kept = 1;
  }
  if (over)
    *(volatile char *)kept = 1; // BUG stack-use-after-return

  _Atomic int *counters = kept = calloc(2, sizeof *counters);
  atomic_fetch_add(&counters[1 + over], 1);                          // BUG heap-buffer-overflow
  atomic_compare_exchange_strong(&counters[1 + over], &(int){0}, 1); // BUG heap-buffer-overflow
  volatile char *aligned = memalign(4096, 10);
  aligned[9 + over] = 1; // BUG heap-buffer-overflow
  volatile char *large = malloc(1 << 20);
  large[-over] = 1; // BUG heap-buffer-overflow
  copy_list(1, 2);
  frees();
}
