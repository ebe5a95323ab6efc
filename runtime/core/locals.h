// Locals have no record but what their function writes: a tag and entries in the shadow, and a
// cookie on the stack. Frames can vanish without erasing these, so nothing found here is trusted
// for a report until it is confirmed.
#ifndef SCC_LOCALS_H
#define SCC_LOCALS_H

#include "frame.h"
#include "object.h"

// Whether the shadow shows a local, live or dead, whose bytes or gaps hold `address`.
bool scc_find_local(uintptr_t address, struct scc_object *local);

// Stores the local's `marked` and `nests`.
void scc_flag_local(const struct scc_object *local);

// Whether the local that a mirror was made from is still there.
bool scc_mirrors_live_local(const struct scc_object *mirror);

// True if `local`, as found at `address`, really is there; then its name and state are settled.
// Otherwise its traces are erased. Needs the vector registers saved.
bool scc_confirm_local(struct scc_object *local, uintptr_t address, const struct scc_frame *site);

// Registers a local whose size or place is only known at run time.
void scc_begin_local(int64_t tag, uintptr_t start, size_t size);
void scc_end_local(uintptr_t start);

#endif
