#include "quarantine.h"

#include "shared/metadata.h"
#include "slab.h"

static struct scc_batch *oldest, *newest, *spares;
static size_t held_bytes;

struct scc_batch *scc_new_batch(void) {
  struct scc_batch *batch = spares ? spares : scc_allocate_metadata(sizeof *batch);
  spares = spares ? spares->next : 0;
  batch->next = 0;
  batch->count = batch->bytes = 0;
  return batch;
}

static void release_oldest(void) {
  struct scc_batch *batch = oldest;
  oldest = batch->next;
  held_bytes -= batch->bytes;
  const struct scc_batch_entry *end = batch->entries + batch->count;
  // The bitmaps have left the caches, and this is under the heap's lock.
  for (const struct scc_batch_entry *e = batch->entries; e < end; e++)
    __builtin_prefetch(
        &scc_slab_records(e->word / SCC_BITMAP_WORDS)->released[e->word % SCC_BITMAP_WORDS]);
  for (const struct scc_batch_entry *e = batch->entries; e < end; e++)
    scc_release_slots(&SCC_SLABS[e->word / SCC_BITMAP_WORDS], e->word % SCC_BITMAP_WORDS, e->bits);
  batch->next = spares;
  spares = batch;
}

void scc_quarantine(struct scc_batch *batch) {
  *(oldest ? &newest->next : &oldest) = batch;
  newest = batch;
  held_bytes += batch->bytes;
  // An unlimited quarantine retires what it releases. Until then, reports have both stacks.
  size_t megabytes = scc_control.options.quarantine_size_mb;
  size_t limit = (megabytes == SCC_UNLIMITED ? 16 : megabytes) << 20;
  while (oldest && held_bytes > limit)
    release_oldest();
}
