// Answers that need no look-up, since the shadow and the cache of marks already hold them. Most trips
// through the slow path come from pointers that are out of bounds on purpose, in hot loops, and end here.
#ifndef SCC_CACHED_H
#define SCC_CACHED_H

#include "objects/marks.h"
#include "reach.h"
#include "shared/shadow.h"

// The end of the object that the access lands in, if it is known to be allowed there. Otherwise 0.
static inline int64_t scc_cached_end(uintptr_t base, uintptr_t address, size_t size) {
  const int64_t end = scc_entry(address);
  if (end < 0 || address + size > (uint64_t)end)
    return 0;
  if (scc_may_reach(base, scc_entry(base), end))
    return end;
  const bool is_marked = end == SCC_UNKNOWN
                             ? scc_is_in_marked_range(address)
                             : (*scc_mark_slot(end) & ~SCC_FLEETING_MARK) == (uint64_t)end;
  return is_marked ? end : 0;
}

static inline bool scc_escape_needs_no_mark(uintptr_t base, uintptr_t pointer, unsigned use) {
  const int64_t base_end = scc_entry(base), end_there = scc_entry(pointer);
  if (base_end == SCC_UNFILLED || base_end == SCC_SPLIT || base_end == SCC_DEFERRED)
    return false; // It may be in an object that is yet to be marked.
  // A base from outside may come home to a marked object.
  if ((int64_t)base > base_end)
    return scc_is_cached_as_marked(end_there);
  if (base_end == end_there && pointer <= (uint64_t)base_end)
    return true;
  return use == SCC_ESCAPE && (base_end == SCC_UNKNOWN ? scc_is_in_marked_range(base)
                                                       : scc_is_cached_as_marked(base_end));
}

#endif
