// The registry has one lock, so the small blocks of all threads but the first stay out of it. These *loose*
// blocks are in a table with a slot for each granule, which holds the record of the block that starts there.
#ifndef SCC_TABLE_H
#define SCC_TABLE_H

#include "objects/registry.h"

enum { SCC_LARGEST_LOOSE_BLOCK = 2048 };

// The block that holds `address`, or else one that touches its granule, or null.
struct scc_record *scc_find_loose_block(uintptr_t address);

// Forgets any loose block in `range`, which must have been freed unseen.
void scc_vacate_table(struct scc_range range);

// False if another block starts in the same granule.
bool scc_put_in_table(struct scc_record *record);
// False if it was no longer there.
bool scc_take_from_table(struct scc_record *record);

#endif
