// Keeps freed slots from reuse, so that a stale pointer still finds them freed. Each thread fills a
// batch and adds it to one queue. When the queue holds more than quarantine_size_mb, the slots of its
// oldest batch are released into their slabs' bitmaps, but for those that a sweep (sweep.h) has found a
// pointer to. Unlike a free list, a bitmap gives them out in
// address order, whatever order they were freed in.
#ifndef SCC_QUARANTINE_H
#define SCC_QUARANTINE_H

#include <stdbool.h>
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

// All want the heap's lock held.
struct scc_batch *scc_new_batch(void);
void scc_quarantine(struct scc_batch *batch);

// Between these, the slots that await a sweep are set in their slabs' `unreferenced`.
void scc_begin_sweep_of_slots(void);
void scc_end_sweep_of_slots(bool is_complete);

#endif
