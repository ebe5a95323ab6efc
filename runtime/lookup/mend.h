// Copies what the registry knows into the shadow, without the registry's lock.
#ifndef SCC_MEND_H
#define SCC_MEND_H

#include "objects/reading.h"
#include "objects/registry.h"

// Brings the entry for `address` up to date, and fills those around it if they are unfilled.
// `seen` is what the entry held before `outer`, the outermost record there, was found in `reading`.
void scc_mend_shadow(uintptr_t address, int64_t seen, const struct scc_record *outer,
                     const struct scc_reading *reading);

#endif
