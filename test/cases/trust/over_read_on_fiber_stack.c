// expect: stack-buffer-overflow
// twin: 200 -> 1
// Only a copy that runs right up to the top of a fiber's stack counts as saving it.
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static ucontext_t scheduler, task;
static volatile size_t size = 200;
char copy[256];

__attribute__((noinline)) static void leak(void) {
  char here = 0;
  memcpy(copy, &here, size); // BUG
}

static void body(void) {
  volatile char above[2000] = {0};
  leak();
  copy[0] = above[size];
}

int main(void) {
  getcontext(&task);
  task.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
  task.uc_link = &scheduler;
  makecontext(&task, body, 0);
  return swapcontext(&scheduler, &task);
}
