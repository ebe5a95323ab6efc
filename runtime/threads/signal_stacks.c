#include "signal_stacks.h"

#include "objects/registry.h"
#include "shared/metadata.h"

#include <signal.h>
#include <stdatomic.h>

enum { SMALLEST = 256 << 10, LARGEST = 1 << 30, GUARD_SIZE = 64 << 10 };

// They are cut from the runtime's reserved addresses, which mlockall leaves alone, and never unmapped.
struct signal_stack {
  struct signal_stack *next_spare;
  uintptr_t low;
  size_t size;
};

static struct signal_stack *spares; // under the registry's lock
static _Atomic uintptr_t bytes_cut;

static _Thread_local struct signal_stack *installed;

static struct signal_stack *take_spare(size_t size) {
  struct signal_stack **link = &spares, *stack = 0;
  if (!scc_lock_registry())
    return 0;
  while (*link && (*link)->size < size)
    link = &(*link)->next_spare;
  if ((stack = *link))
    *link = stack->next_spare;
  scc_unlock_registry();
  return stack;
}

static struct signal_stack *cut(size_t size) {
  enum { GUARD_INSTALL = 102 }; // From Linux 6.13 on. Unlike mprotect, it splits no mapping.
  uintptr_t guard = SCC_SIGNAL_STACKS_ADDRESS + atomic_fetch_add(&bytes_cut, GUARD_SIZE + size);
  if (guard + GUARD_SIZE + size > SCC_RESERVED_END)
    return 0;
  // Without a handler's frames, a core dump has no backtrace.
  scc_syscall(SYS_madvise, guard, GUARD_SIZE + size, MADV_DODUMP);
  if (scc_syscall(SYS_madvise, guard, GUARD_SIZE, GUARD_INSTALL))
    scc_syscall(SYS_mprotect, guard, GUARD_SIZE, PROT_NONE);
  struct signal_stack *stack = scc_allocate_metadata(sizeof *stack);
  *stack = (struct signal_stack){.low = guard + GUARD_SIZE, .size = size};
  return stack;
}

void scc_install_signal_stack(size_t thread_stack_size) {
  stack_t current = {0};
  if (installed || scc_control.is_sandboxed || scc_syscall(SYS_sigaltstack, 0, &current) ||
      !(current.ss_flags & SS_DISABLE))
    return;
  size_t size = scc_round_up(scc_min(scc_max(thread_stack_size, SMALLEST), LARGEST), GUARD_SIZE);
  if ((installed = take_spare(size)) || (installed = cut(size)))
    scc_syscall(SYS_sigaltstack,
                &((stack_t){.ss_sp = (void *)installed->low, .ss_size = installed->size}), 0);
}

void scc_remove_signal_stack(void) {
  struct signal_stack *stack = installed;
  stack_t current = {0}, off = {.ss_flags = SS_DISABLE};
  installed = 0;
  if (!stack || scc_control.is_sandboxed || scc_syscall(SYS_sigaltstack, 0, &current) ||
      ((uintptr_t)current.ss_sp == stack->low && scc_syscall(SYS_sigaltstack, &off, 0)))
    return;
  scc_discard(stack->low, stack->size);
  if (scc_lock_registry()) {
    stack->next_spare = spares;
    spares = stack;
    scc_unlock_registry();
  }
}
