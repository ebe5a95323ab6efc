// Remembers which record a base has led to lately. This answers where one entry cannot: in a granule
// that objects share, and in an object with poison.
#ifndef SCC_RECALL_H
#define SCC_RECALL_H

#include "objects/registry.h"

static inline struct scc_record *_Atomic *scc_remembered(uintptr_t base) {
  enum { COUNT = 16384 };
  return (struct scc_record * _Atomic *)SCC_RECORD_CACHE_ADDRESS + base / 8 % COUNT;
}

static inline void scc_remember(uintptr_t base, struct scc_record *record) {
  __c11_atomic_store(scc_remembered(base), record, __ATOMIC_RELAXED);
}

// The end of a live object without inner parts that holds `base` and the whole access, none of which is
// poisoned. 0 if no such object is remembered.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size);

// The same for the stubs, which pass an access word and have saved only these three registers. The
// second returns an end that a loop can carry on with.
__attribute__((preserve_most)) uintptr_t scc_recall_for_stub(uintptr_t base, uintptr_t address,
                                                             size_t word);
__attribute__((preserve_most)) uintptr_t scc_recall_for_loop(uintptr_t base, uintptr_t address,
                                                             size_t word);

#endif
