#include "thread.h"

#include "control.h"

#include <scc/abi.h>
#include <sys/resource.h>

extern void *__libc_stack_end;

static struct scc_range main_stack(void) {
  if (!scc_control.main_stack.high) {
    const uintptr_t deepest = (uintptr_t)64 << 30;
    struct rlimit limit = {0, 0};
    scc_syscall(SYS_getrlimit, RLIMIT_STACK, &limit);
    uintptr_t high = (uintptr_t)__libc_stack_end;
    scc_control.main_stack.low = high - scc_min(limit.rlim_cur, deepest);
    scc_control.main_stack.high = high;
  }
  return scc_control.main_stack;
}

// pthread_getattr_np allocates, so it is no use here. glibc puts a thread's control block at the
// top of its stack, and in it the stack's address and size, side by side: find that pair.
static bool find_created_stack(struct scc_range *stack) {
  const uintptr_t most_above_block = 65536;
  const uintptr_t highest_thread_id = 1 << 22; // which is followed by a pointer into the block
  uintptr_t self = scc_thread_pointer();
  const uintptr_t *word = (const uintptr_t *)self;
  for (size_t i = 0; i + 1 < SCC_THREAD_BLOCK_SIZE / sizeof *word; i++) {
    uintptr_t low = word[i], high = low + word[i + 1];
    if (low > highest_thread_id && low + SCC_PAGE < self && high - self < most_above_block) {
      *stack = (struct scc_range){low, self};
      return true;
    }
  }
  return false;
}

bool scc_find_own_stack(struct scc_range *stack) {
  if (scc_control.constructors_started && find_created_stack(stack))
    return true;
  *stack = main_stack();
  return false;
}

struct scc_thread scc_current_thread(void) {
  if (scc_control.services.current_thread)
    return *scc_control.services.current_thread();
  struct scc_thread thread;
  thread.number = scc_find_own_stack(&thread.stack) ? (uint32_t)scc_syscall(SYS_gettid) : 0;
  return thread;
}

void __scc_thread_entered(void) {
  if (scc_control.services.thread_entered)
    scc_control.services.thread_entered();
}
