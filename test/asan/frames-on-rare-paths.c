// A frame is detached only on the paths that need it, and only for locals whose address may be kept. Each of
// those still stays dead after its function.
// RUN: for level in -O1 -O2; do %scc-cc -w $level -fsanitize=address %s -o %t && %every-bug %s %t || exit 1; done
#include <assert.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

static char lasting[64], *volatile kept;
static volatile int faulty, yes = 1, no, sink;

APART void keep(char *local) { kept = faulty ? local : lasting; }
APART void show(char *local) { __asm__ volatile("" : : "r"(local) : "memory"); }
APART void only_write(char *local, int index) { ((volatile char *)local)[index] = 1; }

// Its own frame lies where the dead one would, had that been on the stack.
APART void read_kept(void) {
  char cover[512];
  only_write(cover, no);
  sink = *kept; // BUG stack-use-after-return
}

APART void on_one_path(int is_taken) {
  char local[10];
  if (is_taken)
    keep(local);
}

APART void on_two_paths(int first, int second) {
  if (first) {
    char one[10];
    show(one);
  }
  if (second) {
    char other[20];
    keep(other + 5);
  }
}

// Every round has the same frame, so a pointer from the round before is out of scope, and no more.
APART void in_loop(int rounds) {
  for (int round = 0; round < rounds; round++) {
    if (round % 2) {
      char local[10];
      keep(local);
    } else if (round) {
      sink = *kept; // BUG stack-use-after-scope
    }
  }
}

APART void by_libc(void) {
  char text[] = "a b";
  strtok(faulty ? text : lasting, " ");
  kept = strchr(faulty ? text : lasting, 0);
}

APART char *next_after(char *local) { return local + 1; }

APART void by_result(void) {
  char local[10];
  char *next = next_after(local);
  kept = faulty ? next : lasting;
}

APART void poison(char *local) { ASAN_POISON_MEMORY_REGION(local, 8 * faulty); }

APART void poisoned_by_callee(void) {
  char local[8];
  poison(local);
  *(volatile char *)local = 1; // BUG use-after-poison
}

static int is_in_detached_frame(void *address) {
  return __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, 0, 0) != 0;
}

int main(int argc, char **argv) {
  faulty = atoi(argv[argc - 1]);
  on_one_path(yes);
  // More calls than a ring has slots, none of which takes one.
  for (int i = 0; i < 100000; i++)
    on_one_path(no);
  read_kept();
  on_two_paths(no, yes);
  sink = *kept; // BUG stack-use-after-return
  on_two_paths(yes, yes);
  sink = *kept; // BUG stack-use-after-return
  assert(!is_in_detached_frame(kept));
  in_loop(3 * yes);
  sink = *kept; // BUG stack-use-after-return
  by_libc();
  sink = *kept; // BUG stack-use-after-return
  by_result();
  sink = *kept; // BUG stack-use-after-return
  poisoned_by_callee();
}
