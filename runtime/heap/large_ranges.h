// The addresses of large blocks: mapped for each, and held for a while after it is freed.
//
// A process may have 65,530 mappings, and the kernel counts adjacent ones with the same settings as
// one. Unmapping every other one of 140,000 blocks would use them up. So while there are very many
// blocks, the heap is "crowded": a freed range stays mapped like its neighbours, and is used again.
#ifndef SCC_LARGE_RANGES_H
#define SCC_LARGE_RANGES_H

#include "base/sys.h"

// All of these want the heap's lock held.

bool scc_is_crowded(void);

// Zeroed pages, at least `length` bytes of them. An empty range if memory has run out.
struct scc_range scc_take_range(size_t length);

// Gives the pages back at once, and the addresses later, when it also removes their record.
// `is_mapped` is false if the pages have been moved away. Returns false, and holds nothing, if the
// addresses are no longer ours.
bool scc_hold_range(struct scc_range range, bool is_mapped);

// For a sweep. The first visits the ranges that await one. The second keeps the one that `pointer` leads to,
// and returns its start, or 0 if there is none or it is kept already.
void scc_begin_sweep_of_ranges(void (*visit)(struct scc_range range));
uintptr_t scc_keep_held_range(uintptr_t pointer);
void scc_end_sweep_of_ranges(bool is_complete);

#endif
