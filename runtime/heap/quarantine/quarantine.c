#include "quarantine.h"

#include "heap/slab.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "sweep.h"

struct queue {
  struct scc_batch *oldest, *newest;
  size_t bytes;
};

// A batch goes through the first two. Its slots that a pointer still leads to then wait in the third.
static struct queue unswept, swept, referenced;
static struct scc_batch *spares;

struct scc_batch *scc_new_batch(void) {
  struct scc_batch *batch = spares ? spares : scc_allocate_metadata(sizeof *batch);
  spares = spares ? spares->next : 0;
  batch->count = batch->bytes = 0;
  return batch;
}

static void push(struct queue *queue, struct scc_batch *batch) {
  batch->next = 0;
  *(queue->oldest ? &queue->newest->next : &queue->oldest) = batch;
  queue->newest = batch;
  queue->bytes += batch->bytes;
}

static struct scc_batch *pop(struct queue *queue) {
  struct scc_batch *batch = queue->oldest;
  queue->oldest = batch->next;
  queue->bytes -= batch->bytes;
  return batch;
}

static struct scc_slab *slab_of(struct scc_batch_entry entry) {
  return &SCC_SLABS[entry.word / SCC_BITMAP_WORDS];
}

static uint64_t *unreferenced_word(struct scc_batch_entry entry) {
  return &scc_slab_records(entry.word / SCC_BITMAP_WORDS)
              ->unreferenced[entry.word % SCC_BITMAP_WORDS];
}

static size_t bytes_of(struct scc_batch_entry entry) {
  return (size_t)__builtin_popcountll(entry.bits) * slab_of(entry)->slot_size;
}

static void release(struct scc_batch *batch) {
  const struct scc_batch_entry *end = batch->entries + batch->count;
  // The bitmaps have left the caches, and this is under the heap's lock.
  for (const struct scc_batch_entry *e = batch->entries; e < end; e++)
    __builtin_prefetch(
        &scc_slab_records(e->word / SCC_BITMAP_WORDS)->released[e->word % SCC_BITMAP_WORDS]);
  for (const struct scc_batch_entry *e = batch->entries; e < end; e++)
    if (e->bits)
      scc_release_slots(slab_of(*e), e->word % SCC_BITMAP_WORDS, e->bits);
  batch->next = spares;
  spares = batch;
}

static void add_referenced(struct scc_batch_entry entry) {
  if (!referenced.oldest || referenced.newest->count == SCC_BATCH_ENTRIES ||
      referenced.newest->bytes >= SCC_BATCH_BYTES)
    push(&referenced, scc_new_batch());
  referenced.newest->entries[referenced.newest->count++] = entry;
  referenced.newest->bytes += bytes_of(entry);
  referenced.bytes += bytes_of(entry);
}

// Leaves the bitmap clear, and if the sweep is complete, moves the referenced slots out of the batch.
static void sort_out(struct scc_batch *batch, bool is_complete) {
  for (struct scc_batch_entry *e = batch->entries; e < batch->entries + batch->count; e++) {
    const struct scc_batch_entry found = {e->word, e->bits & ~*unreferenced_word(*e)};
    *unreferenced_word(*e) &= ~e->bits;
    if (!is_complete || !found.bits)
      continue;
    e->bits &= ~found.bits;
    batch->bytes -= bytes_of(found);
    add_referenced(found);
  }
}

static void watch(const struct queue *queue) {
  for (const struct scc_batch *batch = queue->oldest; batch; batch = batch->next)
    for (size_t i = 0; i < batch->count; i++)
      *unreferenced_word(batch->entries[i]) |= batch->entries[i].bits;
}

void scc_begin_sweep_of_slots(void) {
  watch(&referenced);
  watch(&unswept);
}

static size_t capacity(void) {
  // An unlimited quarantine retires what it releases. Until then, reports have both stacks.
  const size_t megabytes = scc_control.options.quarantine_size_mb;
  return scc_max((megabytes == SCC_UNLIMITED ? 16 : megabytes) << 20, scc_bytes_per_sweep());
}

void scc_end_sweep_of_slots(bool is_complete) {
  struct queue older = referenced, newer = unswept;
  referenced = unswept = (struct queue){0};
  while (older.oldest || newer.oldest) {
    struct queue *const back = older.oldest ? &referenced : &unswept;
    struct scc_batch *batch = pop(older.oldest ? &older : &newer);
    sort_out(batch, is_complete);
    push(is_complete ? &swept : back, batch);
  }
  // All that was just swept may be among them, and has yet to serve its time.
  if (referenced.bytes > 2 * capacity())
    scc_give_up(SCC_GIVE_UP_TOO_MANY_DANGLING);
  while (referenced.bytes > 2 * capacity())
    release(pop(&referenced));
}

void scc_quarantine(struct scc_batch *batch) {
  push(scc_sweeps_before_reuse() ? &unswept : &swept, batch);
  if (!swept.oldest && unswept.bytes > capacity())
    scc_sweep(unswept.bytes);
  while (swept.oldest && swept.bytes + unswept.bytes > capacity())
    release(pop(&swept));
}
