// A heap slot or a local has no record in the registry, until a pooled object or poison has to nest
// in it. The record that it then gets is its mirror.
#ifndef SCC_MIRRORS_H
#define SCC_MIRRORS_H

#include "registry.h"

// A local ends without telling the registry, and leaves its mirror behind.
bool scc_is_stale_mirror(const struct scc_record *record);

// The outermost record at `address`, mirroring a live slot or local if need be. Null in unknown
// memory. The registry must be locked.
struct scc_record *scc_record_to_nest_in(uintptr_t address);

#endif
