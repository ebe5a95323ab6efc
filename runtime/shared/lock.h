// A lock that needs neither libc nor thread-locals, and knows when its holder asks again.
#ifndef SCC_LOCK_H
#define SCC_LOCK_H

#include <stdbool.h>
#include <stdint.h>

// All zero is unlocked.
struct scc_lock {
  _Atomic uintptr_t holder;
  _Atomic uint32_t sleepers; // a futex word
};

// False if this thread already holds the lock, which means that it is in a signal handler.
bool scc_lock(struct scc_lock *lock);
void scc_unlock(struct scc_lock *lock);

bool scc_holds_lock(const struct scc_lock *lock);

#endif
