// A sweep searches memory for pointers to the blocks that are in quarantine. A block is only used again
// once a sweep has found none, so a stale pointer finds its block freed however long it is kept.
//
// One sweep serves all that is in quarantine, so the next is due when that has been released. If the program's
// memory is large, the quarantine grows to a quarter of it. Then the cost follows what is freed.
//
// No thread is stopped. A pointer that moves meanwhile, or is in another thread's register, may be missed.
// Its block is then reused as it would be without sweeps.
#ifndef SCC_SWEEP_H
#define SCC_SWEEP_H

#include "base/sys.h"

// All but the last want the heap's lock held.

bool scc_sweeps_before_reuse(void);

// The least that must have been freed for a sweep to be worth its cost.
size_t scc_bytes_per_sweep(void);

// Stops short if it would cost too much for `freed_bytes`. Then no block counts as swept, and
// scc_bytes_per_sweep has grown.
void scc_sweep(size_t freed_bytes);

// Where the last sweep found a pointer to the freed block at `start`, or 0.
uintptr_t scc_find_dangling_pointer(uintptr_t start);

#endif
