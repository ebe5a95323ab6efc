// The thread-local state that compiled code keeps its calls and its salt in.
#ifndef SCC_STATE_H
#define SCC_STATE_H

#include "base/sys.h"

#include <scc/abi.h>

// Exported, so that all modules in a process share the executable's.
SCC_EXPORT extern _Thread_local struct scc_call_state scc_call_state __asm__(SCC_CALL_STATE);

// A random word with no zero byte. Zeros are what unchecked code writes most.
static inline uint64_t scc_next_salt(void) {
  const uint64_t ones = 0x0101010101010101, salt = scc_call_state.salt += 0x9e3779b97f4a7c15;
  return salt | ((salt - ones) & ~salt & ones << 7);
}

void scc_seed_salt(void);

// What __scc_begin_block does, for a call through a pointer or by a jump. False if that is to no allocator.
bool scc_begin_block_of(uintptr_t callee, void *block);

#endif
