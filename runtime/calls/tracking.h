// What the trackers share. They tell -fscc-uninitialized what a library call does with memory.
//
// A tracker runs before the check of the same bytes' bounds, so it must be ready for any size. What lies
// outside the object is left to that check. Nothing that unchecked code does counts as a use, since its own
// stores are not seen.
#ifndef SCC_TRACKING_H
#define SCC_TRACKING_H

#include "measure.h"

#include "uninitialized/values.h"

// How much of a range lies in the object that it starts in.
size_t scc_part_in_object(const void *p, size_t size);

void scc_call_uses_as(const struct scc_site *site, const void *p, size_t size,
                      enum scc_purpose purpose);

static inline void scc_call_uses(const struct scc_site *site, const void *p, size_t size) {
  scc_call_uses_as(site, p, size, SCC_IS_PASSED);
}

// For a call that is sure to read the string. Returns its length, up to `limit`.
size_t scc_call_uses_string(const struct scc_site *site, const void *p, size_t limit, size_t style);

// The same for a call that may answer a bad pointer with EFAULT.
void scc_call_uses_text(const struct scc_site *site, const void *p, size_t limit, size_t style);

void scc_call_writes(const void *p, size_t size);

// `count` elements of `size` bytes, or SCC_UP_TO_TERMINATOR, but no more than `limit`.
void scc_call_writes_array(const void *p, size_t count, size_t limit, size_t size);

// For text that has come from a stream, where a NUL need not be its end.
void scc_call_may_write_past_nul(const void *text, size_t style);

#endif
