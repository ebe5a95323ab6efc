// A coroutine saves its frames by copying from one of its locals to the top of the shared stack. Two
// of them run the same function, with arrays of different sizes at the same address.
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK = 64 * 1024, TASKS = 2 };

static struct {
  char stack[STACK];
  ucontext_t main;
} *scheduler;

static struct task {
  ucontext_t context;
  char *saved;
  size_t size;
  int done, total;
} tasks[TASKS];

__attribute__((noinline)) static void save(struct task *task, const char *top) {
  char here = 0;
  task->size = (size_t)(top - &here);
  free(task->saved);
  task->saved = malloc(task->size);
  memcpy(task->saved, &here, task->size);
}

__attribute__((noinline)) static void yield(struct task *task) {
  save(task, scheduler->stack + STACK);
  swapcontext(&task->context, &scheduler->main);
}

__attribute__((noinline)) static int last(const volatile char *bytes, int count) {
  return bytes[count - 1];
}

static void body(int id) {
  const int count = 7 - 4 * id;
  char bytes[count];
  memset(bytes, 1, count);
  for (int turn = 0; turn < 3; turn++) {
    yield(&tasks[id]);
    tasks[id].total += last(bytes, count);
  }
  tasks[id].done = 1;
}

static void resume(int id) {
  struct task *task = &tasks[id];
  if (task->saved) {
    memcpy(scheduler->stack + STACK - task->size, task->saved, task->size);
  } else {
    getcontext(&task->context);
    task->context.uc_stack = (stack_t){.ss_sp = scheduler->stack, .ss_size = STACK};
    task->context.uc_link = &scheduler->main;
    makecontext(&task->context, (void (*)(void))body, 1, id);
  }
  swapcontext(&scheduler->main, &task->context);
}

int main(void) {
  scheduler = calloc(1, sizeof *scheduler);
  while (!tasks[0].done)
    for (int id = 0; id < TASKS; id++)
      resume(id);
  return tasks[0].total != 3 || tasks[1].total != 3;
}
