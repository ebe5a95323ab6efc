// A supply is a thread's place in a slab that it owns. It hands out the slab's available slots in
// address order, one 64-bit word of the bitmap at a time. At first a thread has one for each class.
//
// Say a parser makes a tree node and a temporary string in turn, both in 64-byte slots. Freed slots
// are not reused for a while, so the nodes would end up in every other slot, and a walk of the tree
// would need twice the cache and twice the shadow. But blocks from one place in the code tend to live
// equally long. So once a thread has used up half a slab of a class up to 512 bytes, it keeps eight supplies
// for that class, called lanes, each in a slab of its own. A hash of malloc's return address picks
// the lane, which puts the nodes side by side in one slab and the strings in another.
#ifndef SCC_SUPPLY_H
#define SCC_SUPPLY_H

#include "slab.h"

struct scc_supply {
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
  SCC_SUPPLIES = SCC_LAST_LANE * SCC_LINEAR_CLASSES + SCC_SIZE_CLASSES,
};

// Too large for a thread-local, which would come out of the thread's stack.
struct scc_supplies {
  uint8_t lane_masks[SCC_SIZE_CLASSES];
  // Lane by lane. The last is the only one until a class is busy, and has every class.
  struct scc_supply all[SCC_SUPPLIES];
  struct scc_supplies *next_spare;
};

extern _Thread_local struct scc_supplies *scc_thread_supplies;

static inline struct scc_supply *scc_pick_supply(struct scc_supplies *supplies, unsigned size_class,
                                                 uintptr_t caller) {
  unsigned hash = (uint32_t)caller * 0x9e3779b9 >> (32 - SCC_LANE_BITS);
  unsigned lane = SCC_LAST_LANE - (hash & supplies->lane_masks[size_class]);
  return &supplies->all[lane * SCC_LINEAR_CLASSES + size_class];
}

struct scc_supply *scc_refill_supply(unsigned size_class, uintptr_t caller);

// A supply that has an available slot. Null if memory has run out.
static inline struct scc_supply *scc_supply_for(unsigned size_class, uintptr_t caller) {
  if (SCC_LIKELY(scc_thread_supplies)) {
    struct scc_supply *supply = scc_pick_supply(scc_thread_supplies, size_class, caller);
    if (SCC_LIKELY(supply->bits))
      return supply;
  }
  return scc_refill_supply(size_class, caller);
}

// Returns the calling thread's slabs. Wants the heap's lock held.
void scc_end_supplies(void);

#endif
