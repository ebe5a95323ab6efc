// Blocks too big or too aligned for a slot. Each has its own mapping and a record in the registry.
#ifndef SCC_LARGE_H
#define SCC_LARGE_H

#include "shared/object.h"

// `block` gives the size, the allocator and so on. The memory is zero.
void *scc_allocate_large(struct scc_object block, size_t alignment);

// Gives the pages back at once, and the addresses later. False if the block is not live.
bool scc_free_large(uintptr_t start, scc_stack_id freed_at);

// Moves the pages of the block at `start` to a new one, without copying. Null if that fails.
void *scc_move_large(uintptr_t start, struct scc_object block);

#endif
