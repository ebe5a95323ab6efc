#include "lock.h"

#include "base/assertions.h"
#include "control.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>

enum { SPINS_BEFORE_SLEEP = 100 };

static uintptr_t this_holder(void) {
  return scc_control.constructors_started ? scc_thread_pointer() : 1;
}

bool scc_holds_lock(const struct scc_lock *lock) { return lock->holder == this_holder(); }

bool scc_lock(struct scc_lock *lock) {
  uintptr_t self = this_holder();
  for (unsigned spins = 0;; spins++) {
    uintptr_t holder = lock->holder;
    if (!holder && atomic_compare_exchange_weak(&lock->holder, &holder, self))
      return true;
    if (holder == self)
      return false;
    if (spins < SPINS_BEFORE_SLEEP) {
      __asm__ volatile("pause");
      continue;
    }
    lock->sleepers = 1;
    if (lock->holder)
      scc_syscall(SYS_futex, &lock->sleepers, FUTEX_WAIT_PRIVATE, 1, 0);
  }
}

void scc_unlock(struct scc_lock *lock) {
  SCC_ASSERT(!lock->holder || scc_holds_lock(lock)); // Nobody's in a forked child.
  lock->holder = 0;
  if (lock->sleepers && atomic_exchange(&lock->sleepers, 0))
    scc_syscall(SYS_futex, &lock->sleepers, FUTEX_WAKE_PRIVATE, INT_MAX);
}
