// Each change is made under the heap's lock, so that neither fork nor the leak check sees half of
// one. The registry's lock is held only while a record changes.
#include "large.h"

#include "large_ranges.h"
#include "objects/memory_locks.h"
#include "objects/registry.h"
#include "slab.h"
#include "uninitialized/values.h"

#include <string.h>

static void add_record(const struct scc_object *block, struct scc_range range) {
  if (!scc_lock_registry())
    return;
  scc_add_record(0, block, range);
  scc_unlock_registry();
}

// Sets the block's start. A page before it is its gap on that side. An empty range on failure.
static struct scc_range place_block(struct scc_object *block, size_t alignment) {
  if (block->size >= SCC_ADDRESS_LIMIT || alignment >= SCC_ADDRESS_LIMIT)
    return (struct scc_range){0, 0};
  alignment = scc_max(alignment, SCC_PAGE);
  struct scc_range range =
      scc_take_range(alignment + scc_round_up(scc_padded_size(block->size), SCC_PAGE));
  block->start = scc_round_up(range.low + SCC_PAGE, alignment);
  return range;
}

void *scc_allocate_large(struct scc_object block, size_t alignment) {
  if (!scc_lock(&scc_heap_lock))
    return 0;
  struct scc_range range = place_block(&block, alignment);
  if (range.high)
    add_record(&block, range);
  scc_unlock(&scc_heap_lock);
  return range.high ? (void *)block.start : 0;
}

// Marks the block as freed, copies it out, and returns its range. That is empty if it is not live.
static struct scc_range end_block(uintptr_t start, scc_stack_id freed_at, struct scc_object *block,
                                  bool keeps_record) {
  struct scc_range range = {0, 0};
  if (!scc_lock_registry())
    return range;
  struct scc_record *record = scc_outermost_record(start);
  if (record && record->object.kind == SCC_HEAP && record->object.start == start &&
      record->object.state == SCC_LIVE) {
    range = (struct scc_range){record->node.low, record->node.high};
    scc_end_record(record, SCC_FREED, freed_at);
    *block = record->object;
    if (!keeps_record)
      scc_drop_record(record);
  }
  scc_unlock_registry();
  return range;
}

bool scc_free_large(uintptr_t start, scc_stack_id freed_at) {
  if (!scc_lock(&scc_heap_lock))
    return true;
  struct scc_object block;
  struct scc_range range = end_block(start, freed_at, &block, true);
  if (range.high && scc_tracks_values())
    scc_forget_block_values(&block);
  if (range.high)
    scc_hold_range(range, true);
  scc_unlock(&scc_heap_lock);
  return range.high;
}

// The old block has no record while its addresses are unmapped, and so open to any thread.
static bool move(uintptr_t start, const struct scc_object *block, struct scc_range to) {
  struct scc_object old;
  struct scc_range from = end_block(start, block->allocated_at, &old, false);
  if (!from.high)
    return false;
  bool moved = start == from.low + SCC_PAGE &&
               !scc_failed(scc_syscall(SYS_mremap, from.low, from.high - from.low, to.high - to.low,
                                       MREMAP_MAYMOVE | MREMAP_FIXED, to.low));
  if (!moved) {
    // A failed mremap may have unmapped its target.
    scc_map_for_heap(to.low, to.high - to.low, MAP_FIXED_NOREPLACE, true);
    memcpy((void *)block->start, (const void *)start, scc_min(old.size, block->size));
  }
  if (scc_tracks_values()) {
    scc_move_values(&old, block->start, block->size);
    scc_forget_block_values(&old);
  }
  if (scc_hold_range(from, !moved))
    add_record(&old, from);
  add_record(block, to);
  return true;
}

void *scc_move_large(uintptr_t start, struct scc_object block) {
  if (!scc_lock(&scc_heap_lock))
    return 0;
  // Pages that have moved stay a mapping of their own to the kernel.
  struct scc_range range = scc_is_crowded() ? (struct scc_range){0, 0} : place_block(&block, 1);
  bool moved = range.high && move(start, &block, range);
  if (range.high && !moved)
    scc_hold_range(range, true);
  scc_unlock(&scc_heap_lock);
  return moved ? (void *)block.start : 0;
}
