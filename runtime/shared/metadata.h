// Memory for the runtime's bookkeeping, apart from the program's heap.
#ifndef SCC_METADATA_H
#define SCC_METADATA_H

#include <stddef.h>

// Zeroed, 16-byte aligned memory that is never freed. Takes no lock.
void *scc_allocate_metadata(size_t size);

// Sets `*pointer` to such memory, unless some thread already has, and returns it.
void *scc_allocate_once(void **pointer, size_t size);

// A copy in that memory.
char *scc_keep_text(const char *text);

#endif
