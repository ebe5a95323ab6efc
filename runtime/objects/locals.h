// Locals have no record but what their function writes: a tag and entries in the shadow, and a
// cookie on the stack. Frames can vanish without erasing these, so nothing found here is trusted
// for a report until it is confirmed.
#ifndef SCC_LOCALS_H
#define SCC_LOCALS_H

#include "shared/object.h"

#include <scc/abi.h>

static inline struct scc_local_header *scc_header_of(uintptr_t start) {
  return (struct scc_local_header *)start - 1;
}

// Whether the shadow shows a local, live or dead, whose bytes or gaps hold `address`.
bool scc_find_local(uintptr_t address, struct scc_object *local);

// Stores the local's `marked` and `nests`.
void scc_flag_local(const struct scc_object *local);

// A short cut for scc_mark. False, with nothing done, unless `address` is in a small live local that has
// no mirror.
bool scc_mark_plain_local(uintptr_t address);

// Whether the local that a mirror was made from is still there.
bool scc_mirrors_live_local(const struct scc_object *mirror);

#endif
