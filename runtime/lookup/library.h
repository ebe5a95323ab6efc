// Short cuts for the calls that unchecked libraries make. Nothing tells the runtime about their frames,
// and they often pass buffers that no checked code has touched.
#ifndef SCC_LIBRARY_H
#define SCC_LIBRARY_H

#include "shared/access.h"
#include "shared/object.h"

// Unchecked frames lie where checked ones have been. This says whether the shadow shows a local at
// `address` whose function has returned.
bool scc_shows_returned_local(uintptr_t address, const struct scc_frame *caller);

// If it does, this erases the local there and returns true.
bool scc_forget_returned_local(uintptr_t address, const struct scc_frame *caller);

// Whether a long range is fine though its shadow is unfilled, which it then stays. Filling it in would
// cost a quarter of each large buffer that only a library touches.
bool scc_fits_without_shadow(uintptr_t address, size_t size);

// Whether `address` is on a stack whose frames cannot be walked from `caller`.
bool scc_is_on_other_stack(uintptr_t address, const struct scc_frame *caller);

#endif
