// What unchecked code may do that checked code may not.
#ifndef SCC_LENIENCY_H
#define SCC_LENIENCY_H

#include "lookup/library.h"

#define scc_excuses_library true

// Whether the caller may give memcpy ranges that overlap.
bool scc_excuses_overlap(const struct scc_frame *caller);

#endif
