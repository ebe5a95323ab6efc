#ifndef SCC_SYSTEM_HEAP_BLOCKS_H
#define SCC_SYSTEM_HEAP_BLOCKS_H

#include <stddef.h>

// The allocator has told the program that the block at `p` has room for `size` bytes, so from here
// on it may use them all. Returns `size`.
size_t scc_grant_usable_size(void *p, size_t size);

#endif
