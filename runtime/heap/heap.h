// The allocator behind malloc (malloc.c) and operator new. Blocks up to 254 KiB are slots in slabs
// (slab.h), and the rest have a mapping each (large.h).
#ifndef SCC_HEAP_H
#define SCC_HEAP_H

#include "base/frame.h"
#include "shared/object.h"

#define SCC_UNSIZED SIZE_MAX

// These return null on failure and leave errno alone. `site` is the frame that called the allocator.
void *scc_allocate(size_t size, enum scc_allocator allocator, const struct scc_frame *site);
void *scc_allocate_aligned(size_t size, size_t alignment, enum scc_allocator allocator,
                           const struct scc_frame *site);
void *scc_allocate_zeroed(size_t size, const struct scc_frame *site);
// Always moves the block, so that a stale pointer is caught.
void *scc_reallocate(void *p, size_t size, const struct scc_frame *site);

// `size` is what a sized delete was told, or SCC_UNSIZED.
void scc_free(void *p, enum scc_allocator allocator, size_t size, const struct scc_frame *site);

// Finds the block, live or freed, whose bytes or gaps hold `address`.
bool scc_find_block(uintptr_t address, struct scc_object *block);

// Stores the block's `may_leak` and `allocated_at`.
void scc_update_block(const struct scc_object *block);

// Visits every live block, in address order. The caller holds the registry's lock.
void scc_for_each_block(void (*visit)(const struct scc_object *block, void *context),
                        void *context);

size_t scc_bytes_in_use(void);

// Returns the calling thread's slabs and freed slots.
void scc_flush_thread_cache(void);

// Blocks that the thread allocates may leak while the changes add up to more than zero.
void scc_excuse_new_leaks(int change);

#endif
