// Stores each distinct allocation and free stack once, and hands out a small id for it.
#ifndef SCC_DEPOT_H
#define SCC_DEPOT_H

#include "frame.h"
#include "object.h"
#include "thread.h"

#define SCC_MAX_CONTEXT 256

struct scc_stack {
  uint64_t hash;
  _Atomic scc_stack_id next; // in its hash bucket
  uint32_t thread;
  uint32_t depth;
  uintptr_t pcs[]; // return addresses, innermost first
};

// Follows frame pointers from `site`, for malloc_context_size frames. Takes no lock.
scc_stack_id scc_record_stack(const struct scc_frame *site, const struct scc_thread *thread);

// Null for id 0.
const struct scc_stack *scc_stack_by_id(scc_stack_id id);

#endif
