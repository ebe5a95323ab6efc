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

// What a deallocator has been told about the block.
struct scc_release {
  enum scc_allocator allocator;
  size_t size;      // or SCC_UNSIZED
  size_t alignment; // an extended one, or 0
};

// Alignments up to malloc's own are all the same to operator new.
static inline size_t scc_extended_alignment(size_t alignment) {
  return alignment > _Alignof(max_align_t) ? alignment : 0;
}

void scc_free(void *p, enum scc_allocator allocator, size_t size, const struct scc_frame *site);
void scc_free_aligned(void *p, struct scc_release release, const struct scc_frame *site);

// Notes which function the program called for the block at `p`, so that a leak can be suppressed by
// that name. Returns `p`, which may be null.
void *scc_name_allocator(void *p, const char *function);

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
