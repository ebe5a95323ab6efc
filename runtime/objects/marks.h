// Marks say that pointers into an object are kept out of bounds on purpose. They live in the
// object's record; a direct-mapped cache of marked ends lets the slow path's stubs answer alone.
#ifndef SCC_MARKS_H
#define SCC_MARKS_H

#include "base/addresses.h"

#define SCC_MARK_CACHE_BITS 12
#define SCC_MARK_HASH 0x61c88647
// Set in the cached end of a local, which dies without telling the cache. Such an entry may excuse
// an access, but it is no proof that today's local there needs no marking.
#define SCC_MARK_FLEETING_BIT 63

#ifndef __ASSEMBLER__
#include "shared/object.h"

static inline _Atomic uint64_t *scc_mark_slot(uint64_t end) {
  uint32_t hash = (uint32_t)end * SCC_MARK_HASH;
  return (_Atomic uint64_t *)SCC_MARK_CACHE_ADDRESS + (hash >> (32 - SCC_MARK_CACHE_BITS));
}

static inline void scc_uncache_mark(uint64_t end) {
  if (*scc_mark_slot(end) == end)
    *scc_mark_slot(end) = 0;
}

// `object` may be unknown memory, all of which shares one mark.
void scc_mark(const struct scc_object *object);

// Lets the stubs know of the mark, if the object has one.
void scc_cache_mark(const struct scc_object *object);

// Marks the registered object at `address` later on, since the registry cannot be read now.
void scc_put_off_mark(uintptr_t address);
// Makes the marks that were put off. Returns whether there were any.
bool scc_catch_up_marks(void);
#endif

#endif
