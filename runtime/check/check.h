// The slow path: where a check goes when the shadow cannot vouch for an access.
//
// It runs inside ordinary loads and stores, so a signal may park its thread or jump out of it at any
// instruction. Until it has found an error it therefore takes no lock and waits for no thread.
#ifndef SCC_CHECK_H
#define SCC_CHECK_H

#include "shared/access.h"
#include "shared/shadow.h"

// Applies the rules in decide.h and reports an error. `use` is SCC_READ, SCC_WRITE and so on. It may
// run after a library has overrun the object, since no record lies in the way of an overflow.
// Returns the end that it settled on. Leaves errno alone.
int64_t scc_judge(const struct scc_site *site, uintptr_t base, uintptr_t address, size_t size,
                  unsigned use);

// How many bytes from `address` on the shadow vouches for. 0 may only mean that it cannot tell.
static inline size_t scc_shadow_room(const void *base, const void *address) {
  if (SCC_UNLIKELY((uintptr_t)base >= SCC_ADDRESS_LIMIT))
    return 0;
  int64_t end = scc_entry((uintptr_t)base);
  if ((uintptr_t)address < (uintptr_t)base && scc_entry((uintptr_t)address) != end)
    return 0;
  return (int64_t)address >= 0 && (int64_t)address < end ? (size_t)(end - (int64_t)address) : 0;
}

// The same for a base in a granule that objects share, such as a string of argv, from its remembered record.
__attribute__((preserve_most)) size_t scc_recalled_room(const void *base, const void *address);

// What either of those says.
static inline size_t scc_quick_room(const void *base, const void *address) {
  const size_t room = scc_shadow_room(base, address);
  return SCC_LIKELY(room) ? room : scc_recalled_room(base, address);
}

// Reports an access that leaves an object which only the compiler knows.
void scc_judge_bounded(const struct scc_site *site, uintptr_t start, const struct scc_bound *bound,
                       uintptr_t address, size_t size, unsigned use);

// Reports an index that is not below `count`, as __scc_bad_index describes it.
void scc_judge_index(const struct scc_site *site, uintptr_t start, size_t index, size_t count,
                     const struct scc_bound *element, unsigned use);

// Reports the two ranges of a copy if they overlap.
void scc_judge_overlap(const struct scc_site *site, uintptr_t to, size_t to_size, uintptr_t from,
                       size_t from_size);

// Looks `address` up for scc_room_at. May be too large while the registry changes. Never reports.
size_t scc_room(const void *address);

static inline void scc_check(const struct scc_site *site, const void *base, const void *address,
                             size_t size, unsigned use) {
  if (SCC_UNLIKELY(size > scc_quick_room(base, address)))
    scc_judge(site, (uintptr_t)base, (uintptr_t)address, size, use);
}

#endif
