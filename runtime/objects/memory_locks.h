// mlockall, for a process with terabytes of shadow: the kernel's would fill all of it in, or else
// fail against RLIMIT_MEMLOCK. The program's memory is locked, and the runtime's is left out.
#ifndef SCC_MEMORY_LOCKS_H
#define SCC_MEMORY_LOCKS_H

#include "shared/control.h"

#include <errno.h>

// Behaves as mlockall does.
int scc_lock_all_memory(int flags);

// scc_map for memory that MCL_FUTURE must not lock. A mapping that grows keeps its own setting, so
// this maps one page, unlocks it and grows it. That fails with ENOMEM if something is in the way.
static inline long scc_map_unlocked(uintptr_t address, size_t size, int flags) {
  bool stays = flags & MAP_FIXED_NOREPLACE;
  long seed = scc_map(stays ? address : 0, SCC_PAGE, flags & ~MAP_FIXED);
  if (scc_failed(seed))
    return seed;
  int move = stays ? 0 : flags & MAP_FIXED ? MREMAP_MAYMOVE | MREMAP_FIXED : MREMAP_MAYMOVE;
  long result = scc_syscall(SYS_munlock, seed, SCC_PAGE);
  if (!scc_failed(result))
    result = scc_syscall(SYS_mremap, seed, SCC_PAGE, size, move, address);
  if (scc_failed(result))
    scc_syscall(SYS_munmap, seed, SCC_PAGE);
  return result;
}

// Under MCL_FUTURE the heap's memory is locked if it `may_be_locked` and the limit has room for it.
static inline long scc_map_for_heap(uintptr_t address, size_t size, int flags, bool may_be_locked) {
  long result =
      scc_unforked.locks_future && !may_be_locked ? -EAGAIN : scc_map(address, size, flags);
  return result == -EAGAIN ? scc_map_unlocked(address, size, flags) : result;
}

#endif
