// Fibers on a heap block and on a local array are abandoned with live locals, and the memory is reused.
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
enum { STACK = 64 << 10 };
static ucontext_t home, fiber;
static char *volatile escape, *volatile from_home;
__attribute__((noinline)) static void run(void) {
  char live[100];
  escape = memset(live, 1, sizeof live);
  from_home[9] = 2;
  swapcontext(&fiber, &home);
}
__attribute__((noinline)) static int use(char *stack) {
  char below_the_fiber[10];
  from_home = below_the_fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
  makecontext(&fiber, run, 0);
  swapcontext(&home, &fiber);
  int sum = escape[99];
  for (char *volatile p = stack; p < stack + STACK; p++)
    *p = 0;
  return sum + from_home[9];
}
int main(void) {
  char local[STACK], *heap = malloc(STACK);
  int sum = use(local) + use(heap);
  free(heap);
  return sum != 6;
}
