// Marks say that pointers into an object are kept out of bounds on purpose. They live in the
// object's record, and a direct-mapped cache of marked ends answers for most accesses without a look-up.
// Unknown memory has no records, so it is marked by ranges.
#ifndef SCC_MARKS_H
#define SCC_MARKS_H

#include "shared/control.h"

// Set in the cached end of a local, which dies without telling the cache. Such an entry may excuse
// an access, but it is no proof that today's local there needs no marking.
#define SCC_FLEETING_MARK ((uint64_t)1 << 63)

static inline _Atomic uint64_t *scc_mark_slot(uint64_t end) {
  return (_Atomic uint64_t *)SCC_MARK_CACHE_ADDRESS +
         ((uint32_t)end * SCC_MARK_CACHE_SCATTER >> (32 - SCC_MARK_CACHE_BITS));
}

static inline void scc_uncache_mark(uint64_t end) {
  if (*scc_mark_slot(end) == end)
    *scc_mark_slot(end) = 0;
}

// Whether the object with this entry is known to need no marking.
static inline bool scc_is_cached_as_marked(int64_t entry) {
  return entry > SCC_LAST_CODE && *scc_mark_slot((uint64_t)entry) == (uint64_t)entry;
}

// How far outside its object a pointer is kept. The leak check can still attribute a near one: it lies in
// the gap, or before the start by no more than the object's size. Any other block must be passed over.
enum scc_bias { SCC_NEAR, SCC_FAR };

void scc_mark(const struct scc_object *object, enum scc_bias bias);

// Enters the object in the cache, if it is marked.
void scc_cache_mark(const struct scc_object *object);

void scc_mark_unknown_range(struct scc_range range);
// For an object of unknown extent: marks the memory from the known object before it to the one after.
void scc_mark_unknown_memory_at(uintptr_t address);

static inline bool scc_is_in_marked_range(uintptr_t address) {
  const struct scc_registry_state *registry = &scc_control.registry;
  for (size_t i = scc_min(registry->marked_range_count, SCC_MARKED_RANGES); i--;)
    if (scc_in_range(registry->marked_ranges[i], address))
      return true;
  return false;
}

// Marks the registered object at `address` later on, since the registry cannot be read now.
void scc_put_off_mark(uintptr_t address);
// Makes the marks that were put off, as far as the registry can be read.
void scc_catch_up_marks(void);

#endif
