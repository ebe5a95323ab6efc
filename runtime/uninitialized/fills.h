// Makes memory unwritten.
#ifndef SCC_FILLS_H
#define SCC_FILLS_H

#include "witness.h"

// Fills [from, end) of an object that ends at `end` with its witness, and sets the shadow.
void scc_fill_unwritten(uintptr_t from, uintptr_t end, uint64_t salt);

// For a block that is too large for that: its pages are to stay out of memory until they are used.
enum { SCC_LARGEST_FILL = 4 << 20 };
void scc_set_shadow_lazily(struct scc_range range);

// Leaves the bytes as they are. The first has this origin.
void scc_make_unwritten(uintptr_t start, size_t size, uint32_t origin);

#endif
