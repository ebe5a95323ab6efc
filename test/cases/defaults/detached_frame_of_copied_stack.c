// flags: -fsanitize=address
// Coroutines that take turns on part of the thread's own stack, and are copied out and back, keep their locals.
#include <ucontext.h>
#define UNCHECKED __attribute__((no_sanitize("address"), noinline))
enum { SIZE = 1 << 16 };
static ucontext_t scheduler, waiter, worker;
static char saved[SIZE], blank[SIZE];
static int result = 1;
__attribute__((noinline)) static void set(long *p, long value) {
  *p = value;
  __asm__ volatile("" : : "r"(p) : "memory");
}
__attribute__((noinline)) static void step(long value) {
  long local;
  set(&local, value);
}
static void wait_once(void) {
  long mine;
  set(&mine, 42);
  swapcontext(&waiter, &scheduler);
  result = mine != 42;
}
static void work(void) {
  for (long i = 0; i < 200000; i++)
    step(i);
}
UNCHECKED static void copy(volatile char *to, volatile char *from) {
  for (int i = 0; i < SIZE; i++)
    to[i] = from[i];
}
UNCHECKED static void start(ucontext_t *task, void (*body)(void), char *stack) {
  getcontext(task);
  task->uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
  task->uc_link = &scheduler;
  makecontext(task, body, 0);
  swapcontext(&scheduler, task);
}
UNCHECKED int main(void) {
  char shared[SIZE];
  start(&waiter, wait_once, shared);
  copy(saved, shared);
  copy(shared, blank);
  start(&worker, work, shared);
  copy(shared, saved);
  swapcontext(&scheduler, &waiter);
  return result;
}
