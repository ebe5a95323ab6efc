// Reading and writing the shadow. Entries are single words, so a racing reader sees an old or a
// new value, and the slow path sorts out an old one.
#ifndef SCC_SHADOW_H
#define SCC_SHADOW_H

#include "base/assertions.h"
#include "base/sys.h"

#include <scc/abi.h>

// The memory whose entries fill one page of shadow.
#define SCC_PAGE_SPAN (SCC_PAGE / sizeof(int64_t) * SCC_GRANULE)

// The entry of a gap that lies before its object. As an end it is below every address, so a base
// there is seen to be outside all objects without a look at any record.
#define SCC_GAP (SCC_LAST_CODE + 1)

// Accepts any bit pattern.
static inline int64_t *scc_entry_address(uintptr_t address) {
  return (int64_t *)SCC_SHADOW_OFFSET + (address % SCC_ADDRESS_LIMIT >> SCC_GRANULE_SHIFT);
}

static inline int64_t scc_entry(uintptr_t address) {
  return __atomic_load_n(scc_entry_address(address), __ATOMIC_RELAXED);
}

static inline bool scc_is_end(int64_t entry) {
  return entry > SCC_LAST_CODE && entry != SCC_UNKNOWN;
}

// Negative entries: the tag of a local, whose flags are set by clearing them, or a freed slot with
// the stack that freed it. Subtracting an address from either must not wrap.
#define SCC_TAG_MARKED ((int64_t)SCC_ADDRESS_LIMIT)
#define SCC_TAG_NESTS (SCC_TAG_MARKED << 1)
#define SCC_TAG_FLAGS (SCC_TAG_MARKED | SCC_TAG_NESTS)
static inline bool scc_is_tag(int64_t entry) { return (uint64_t)~entry < 4 * SCC_ADDRESS_LIMIT; }
static inline int64_t scc_freed_entry(uint32_t stack) { return INT64_MIN / 2 + stack; }
static inline bool scc_is_freed(int64_t entry) { return entry <= scc_freed_entry(UINT32_MAX); }

static inline bool scc_is_valid_entry(int64_t entry) {
  if (entry < 0)
    return scc_is_tag(entry) || (scc_is_freed(entry) && entry >= scc_freed_entry(0));
  return scc_is_end(entry) ? (uintptr_t)entry <= SCC_ADDRESS_LIMIT
                           : entry <= SCC_DEFERRED || entry == SCC_UNKNOWN;
}

static inline void scc_set_entry(uintptr_t address, int64_t entry) {
  SCC_ASSERT(scc_is_valid_entry(entry));
  __atomic_store_n(scc_entry_address(address), entry, __ATOMIC_RELAXED);
}

// Does nothing if someone else has changed the entry meanwhile.
static inline bool scc_swap_entry(uintptr_t address, int64_t old, int64_t entry) {
  SCC_ASSERT(scc_is_valid_entry(entry));
  return __sync_bool_compare_and_swap(scc_entry_address(address), old, entry);
}

// Lets __scc_fill use the widest stores that the processor has. Wants libc to be relocated.
void scc_choose_fill(void);
// __scc_fill for the slow path, which has no vector registers.
void scc_fill_words(int64_t *words, size_t count, int64_t value);

// These cover every granule that [start, end) touches.
void scc_fill_shadow(uintptr_t start, uintptr_t end, int64_t entry);
// Resets to SCC_UNFILLED, without touching whole pages of shadow.
void scc_clear_shadow(uintptr_t start, uintptr_t end);

#endif
