// What unchecked code may do that checked code may not. It cannot say no_sanitize, and nothing tells
// the runtime about its frames or its allocators.
#ifndef SCC_LENIENCY_H
#define SCC_LENIENCY_H

#include "shared/access.h"

// Whether an access that the shadow does not vouch for is let through without a verdict.
bool scc_excuses_library(const struct scc_access *access);

// Unchecked frames lie where checked ones have been. If the shadow shows a local at `address` whose
// function has returned, this erases it there and returns true.
bool scc_forget_returned_local(uintptr_t address, const struct scc_frame *caller);

// Whether a long range is fine though its shadow is unfilled, which it then stays. Filling it in would
// cost a quarter of each large buffer that only a library touches.
bool scc_fits_without_shadow(uintptr_t address, size_t size);

// Whether the caller may give memcpy ranges that overlap.
bool scc_excuses_overlap(const struct scc_frame *caller);

#endif
