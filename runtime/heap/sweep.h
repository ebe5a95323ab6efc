// A sweep is a thread's place in a slab that it owns. It hands out the slab's available slots in
// address order, one 64-bit word of the bitmap at a time. At first a thread has one for each class.
//
// Say a parser makes a tree node and a temporary string in turn, both in 64-byte slots. Freed slots
// are not reused for a while, so the nodes would end up in every other slot, and a walk of the tree
// would need twice the cache and twice the shadow. But blocks from one place in the code tend to live
// equally long. So once a thread has used up half a slab of a class up to 512 bytes, it keeps eight sweeps
// for that class, called lanes, each in a slab of its own. A hash of malloc's return address picks
// the lane, which puts the nodes side by side in one slab and the strings in another.
#ifndef SCC_SWEEP_H
#define SCC_SWEEP_H

#include "slab.h"

struct scc_sweep {
  uint64_t bits; // the available slots of the current word
  uintptr_t word_start;
  struct scc_slot *word_slots;
  uint32_t slot_size, next_word;
  struct scc_slab *slab;
};

enum {
  SCC_BUSY_BYTES = 512 << 10,
  SCC_LANE_BITS = 3,
  SCC_LAST_LANE = (1 << SCC_LANE_BITS) - 1,
  SCC_SWEEPS = SCC_LAST_LANE * SCC_LINEAR_CLASSES + SCC_SIZE_CLASSES,
};

// Too large for a thread-local, which would come out of the thread's stack.
struct scc_sweeps {
  uint8_t lane_masks[SCC_SIZE_CLASSES];
  // Lane by lane. The last is the only one until a class is busy, and has every class.
  struct scc_sweep all[SCC_SWEEPS];
  struct scc_sweeps *next_spare;
};

extern _Thread_local struct scc_sweeps *scc_thread_sweeps;

static inline struct scc_sweep *scc_pick_sweep(struct scc_sweeps *sweeps, unsigned size_class,
                                               uintptr_t caller) {
  unsigned hash = (uint32_t)caller * 0x9e3779b9 >> (32 - SCC_LANE_BITS);
  unsigned lane = SCC_LAST_LANE - (hash & sweeps->lane_masks[size_class]);
  return &sweeps->all[lane * SCC_LINEAR_CLASSES + size_class];
}

struct scc_sweep *scc_refill_sweep(unsigned size_class, uintptr_t caller);

// A sweep that has an available slot. Null if memory has run out.
static inline struct scc_sweep *scc_sweep_for(unsigned size_class, uintptr_t caller) {
  if (SCC_LIKELY(scc_thread_sweeps)) {
    struct scc_sweep *sweep = scc_pick_sweep(scc_thread_sweeps, size_class, caller);
    if (SCC_LIKELY(sweep->bits))
      return sweep;
  }
  return scc_refill_sweep(size_class, caller);
}

// Returns the calling thread's slabs. Wants the heap's lock held.
void scc_end_sweeps(void);

#endif
