// Two coroutines on a shared stack have VLAs of different lengths, and only the used part of the stack is saved.
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK = 128 * 1024 };
static char *shared, saved[2][STACK];
static ucontext_t scheduler, task[2];
static long total;

__attribute__((noinline)) void add(const char *bytes, int length) {
  for (int i = 0; i < length; i++)
    total += bytes[i];
}

static void body(int id, int length) {
  char bytes[length];
  memset(bytes, 1, sizeof bytes);
  swapcontext(&task[id], &scheduler);
  add(bytes, length);
}

__attribute__((no_sanitize("address"), noinline)) static void
copy_used_part(volatile char *to, const char *from, int id) {
  for (long at = task[id].uc_mcontext.gregs[REG_RSP] - (long)shared; at < STACK; at++)
    to[at] = from[at];
}

static void run_both(int first_length, int second_length) {
  for (int id = 0; id < 2; id++) {
    getcontext(&task[id]);
    task[id].uc_stack = (stack_t){.ss_sp = shared, .ss_size = STACK};
    task[id].uc_link = &scheduler;
    makecontext(&task[id], (void (*)(void))body, 2, id, id ? second_length : first_length);
    swapcontext(&scheduler, &task[id]);
    copy_used_part(saved[id], shared, id);
  }
  for (int id = 0; id < 2; id++) {
    copy_used_part(shared, saved[id], id);
    swapcontext(&scheduler, &task[id]);
  }
}

int main(void) {
  static const int lengths[] = {10, 100, 2000, 3000, 6000, 9000, 12000, 60000};
  enum { COUNT = sizeof lengths / sizeof *lengths };
  shared = malloc(STACK);
  for (int i = 0; i < COUNT * COUNT; i++) {
    run_both(lengths[i / COUNT], lengths[i % COUNT]);
    total -= lengths[i / COUNT] + lengths[i % COUNT];
  }
  free(shared);
  return total != 0;
}
