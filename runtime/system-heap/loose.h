// The life of a loose block (table.h). Its record comes from a list of the thread's own, and the thread that
// frees it holds it back, so neither step takes a lock.
#ifndef SCC_LOOSE_H
#define SCC_LOOSE_H

#include "objects/registry.h"

// False if the block belongs in the registry.
bool scc_add_loose_block(const struct scc_object *block);

// The one that starts at `p`, or null.
struct scc_record *scc_loose_block_at(const void *p);

// False if it was freed already. Older blocks may be given to `release`.
bool scc_hold_loose_block(struct scc_record *record, scc_stack_id freed_at,
                          void (*release)(void *));

void scc_remove_loose_block(struct scc_record *record);

// Leaves what the calling thread holds to the next thread that starts.
void scc_leave_loose_blocks(void);

// A neighbour may share a block's first granule and its last. Left unfilled, those would send it to the
// registry. The rest get `entry`, unless that is SCC_UNFILLED or the block is large.
void scc_fill_block_shadow(uintptr_t start, size_t size, int64_t entry);

#endif
