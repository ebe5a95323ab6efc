// The rule that tells a jump from a valid access: may this base reach that object? Compiled code makes
// the same test inline (passes/checks/Comparisons.h), and test/programs/reach.test holds it to this one.
#ifndef SCC_REACH_H
#define SCC_REACH_H

#include <scc/abi.h>
#include <stdbool.h>

// `base_end` is the entry at the base, and `target_end` the end of the object that the access fits in.
static inline bool scc_may_reach(uintptr_t base, int64_t base_end, int64_t target_end) {
  const bool is_in_target = base_end == target_end;
  const bool is_just_past_target = (int64_t)base == target_end;
  // In a gap or in freed memory. The entries that are no end say nothing.
  const bool is_in_no_object = (uint64_t)base_end > SCC_LAST_CODE && base_end <= (int64_t)base;
  return is_in_target || is_just_past_target || is_in_no_object;
}

#endif
