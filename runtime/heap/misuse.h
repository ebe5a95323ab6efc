// Finds out what is wrong with a free, if anything.
#ifndef SCC_MISUSE_H
#define SCC_MISUSE_H

#include "heap.h"

// Reports a misuse. Returns true, with the block, if there is a live one at `p` to be freed.
bool scc_vet_free(void *p, enum scc_allocator allocator, size_t size, const struct scc_frame *site,
                  struct scc_object *block);

#endif
