#include "loose.h"

#include "lookup/recall.h"
#include "objects/marks.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "shared/shadow.h"
#include "table.h"
#include "threads/threads.h"

#include <stdatomic.h>

enum { MOST_HELD = 1 << 14, MOST_SPARES = 1024, RECORDS_AT_ONCE = 256 };

struct holder {
  struct holder *next_idle;
  bool is_busy; // so a signal handler must keep out
  void *spares;
  size_t spare_count, first_held, held_count, held_bytes;
  struct scc_record *held[MOST_HELD];
};

static struct holder *idle_holders; // under the registry's lock
static _Thread_local struct holder *own_holder;

static struct holder *take_holder(void) {
  if (!own_holder && !scc_thread_has_ended && scc_lock_registry()) {
    own_holder = idle_holders ? idle_holders : scc_allocate_metadata(sizeof *own_holder);
    idle_holders = own_holder->next_idle;
    own_holder->next_idle = 0;
    scc_unlock_registry();
  }
  if (!own_holder || own_holder->is_busy)
    return 0;
  own_holder->is_busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  return own_holder;
}

static void give_holder(struct holder *holder) {
  atomic_signal_fence(memory_order_seq_cst);
  holder->is_busy = false;
}

void scc_leave_loose_blocks(void) {
  if (!own_holder || !scc_lock_registry())
    return;
  own_holder->next_idle = idle_holders;
  idle_holders = own_holder;
  own_holder = 0;
  scc_unlock_registry();
}

// One thread may do the allocating and another the freeing, so records go back and forth in batches.
static void balance_spares(struct holder *holder) {
  const bool has_none = !holder->spare_count;
  if ((!has_none && holder->spare_count < MOST_SPARES) || !scc_lock_registry())
    return;
  void **common = &scc_control.registry.spare_records;
  for (size_t i = 0; i < RECORDS_AT_ONCE; i++)
    scc_give_spare(has_none ? &holder->spares : common,
                   scc_take_spare(has_none ? common : &holder->spares, sizeof(struct scc_record)));
  holder->spare_count += has_none ? RECORDS_AT_ONCE : -(size_t)RECORDS_AT_ONCE;
  scc_unlock_registry();
}

static void give_record(struct holder *holder, struct scc_record *record) {
  scc_give_spare(&holder->spares, record);
  holder->spare_count++;
  balance_spares(holder);
}

void scc_fill_block_shadow(uintptr_t start, size_t size, int64_t entry) {
  const uintptr_t end = start + size;
  if (entry != SCC_UNFILLED && size <= SCC_PAGE_SPAN)
    scc_fill_shadow(start, end, entry);
  if (start % SCC_GRANULE)
    scc_set_entry(start, SCC_SPLIT);
  if (-end % SCC_GRANULE >= sizeof(void *))
    scc_set_entry(end, SCC_SPLIT);
}

bool scc_add_loose_block(const struct scc_object *block) {
  const struct scc_range extent = {block->start, block->start + scc_max(block->size, 1)};
  scc_vacate_table(extent);
  // Compiled code must have been told that there are objects without gaps, which the registry does.
  const bool may_be_loose = block->size <= SCC_LARGEST_LOOSE_BLOCK && scc_this_thread()->number &&
                            scc_control.has_gapless_object;
  struct holder *holder = may_be_loose ? take_holder() : 0;
  if (!holder)
    return false;
  balance_spares(holder);
  struct scc_record *record = scc_take_spare(&holder->spares, sizeof *record);
  holder->spare_count -= holder->spare_count > 0;
  record->node.low = extent.low;
  record->node.high = extent.high;
  record->object = *block;
  const bool is_loose = scc_put_in_table(record);
  if (is_loose) {
    scc_fill_block_shadow(block->start, block->size, (int64_t)scc_end_of(block));
    scc_remember(block->start, record);
  } else {
    record->object = (struct scc_object){.state = SCC_FREED};
    give_record(holder, record);
  }
  give_holder(holder);
  return is_loose;
}

struct scc_record *scc_loose_block_at(const void *p) {
  struct scc_record *record = scc_find_loose_block((uintptr_t)p);
  return record && record->object.start == (uintptr_t)p ? record : 0;
}

static bool take_out(struct scc_record *record) {
  const struct scc_object block = record->object;
  if (!scc_take_from_table(record))
    return false;
  if (block.marked)
    scc_uncache_mark(scc_end_of(&block));
  scc_fill_block_shadow(block.start, block.size, SCC_SPLIT);
  return true;
}

void scc_remove_loose_block(struct scc_record *record) {
  struct holder *holder = take_out(record) ? take_holder() : 0;
  if (!holder)
    return;
  give_record(holder, record);
  give_holder(holder);
}

static void release_oldest(struct holder *holder, void (*release)(void *)) {
  struct scc_record *record = holder->held[holder->first_held];
  void *start = (void *)record->object.start;
  holder->first_held = (holder->first_held + 1) % MOST_HELD;
  __builtin_prefetch(holder->held[holder->first_held]);
  holder->held_count--;
  holder->held_bytes -= record->object.size;
  if (take_out(record))
    give_record(holder, record);
  release(start);
}

bool scc_hold_loose_block(struct scc_record *record, scc_stack_id freed_at,
                          void (*release)(void *)) {
  if (!__sync_bool_compare_and_swap(&record->object.state, SCC_LIVE, SCC_FREED))
    return false;
  record->object.freed_at = freed_at;
  void *start = (void *)record->object.start;
  struct holder *holder = take_holder();
  if (!holder) {
    take_out(record);
    release(start);
    return true;
  }
  scc_fill_block_shadow(record->object.start, record->object.size, SCC_SPLIT);
  holder->held[(holder->first_held + holder->held_count++) % MOST_HELD] = record;
  holder->held_bytes += record->object.size;
  if (holder->held_count == MOST_HELD)
    scc_give_up(SCC_GIVE_UP_SHORT_QUARANTINE);
  while (holder->held_count == MOST_HELD ||
         (holder->held_count && holder->held_bytes >> 20 >= scc_control.options.quarantine_size_mb))
    release_oldest(holder, release);
  give_holder(holder);
  return true;
}
