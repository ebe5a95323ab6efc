// Keeps freed slots from reuse, so that a stale pointer still finds them freed. Each thread fills a
// batch and adds it to one queue. When the queue holds more than quarantine_size_mb, the slots of its
// oldest batch are released into their slabs' bitmaps. Unlike a free list, a bitmap gives them out in
// address order, whatever order they were freed in.
#ifndef SCC_QUARANTINE_H
#define SCC_QUARANTINE_H

#include <stddef.h>
#include <stdint.h>

enum { SCC_BATCH_ENTRIES = 254, SCC_BATCH_BYTES = 256 << 10 };

struct scc_batch {
  struct scc_batch *next;
  size_t count, bytes;
  // Neighbours tend to be freed together, so an entry holds up to a word of a slab's bitmap.
  struct scc_batch_entry {
    uint64_t word; // counted over all slabs
    uint64_t bits;
  } entries[SCC_BATCH_ENTRIES];
};

// Both want the heap's lock held.
struct scc_batch *scc_new_batch(void);
void scc_quarantine(struct scc_batch *batch);

#endif
