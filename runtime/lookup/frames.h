// Asks the stack itself whether a local that the shadow shows is really there. A longjmp, an
// exception or a dropped fiber leaves a frame's traces in the shadow, and a report must not rest on
// those. All of this needs the vector registers saved.
#ifndef SCC_FRAMES_H
#define SCC_FRAMES_H

#include "base/frame.h"
#include "shared/object.h"

// True if `local`, as found at `address`, really is there; then its name and state are settled.
// Otherwise the shadow is put right.
bool scc_confirm_local(struct scc_object *local, uintptr_t address, const struct scc_frame *site);

// Whether the range runs up to the top of the fiber's stack that `site` is on. A coroutine saves its
// frames so, starting from any local: `memcpy(saved, &here, top - &here)`.
bool scc_is_rest_of_fiber_stack(uintptr_t start, size_t size, const struct scc_frame *site);

// Fills in what its tag says, without confirming it.
void scc_name_local(struct scc_object *local);

#endif
