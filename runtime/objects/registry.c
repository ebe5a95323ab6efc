#include "registry.h"

#include "base/assertions.h"
#include "marks.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

#include <stdatomic.h>

bool scc_lock_registry(void) {
  if (scc_lock(&scc_unforked.registry))
    return true;
  scc_give_up(SCC_GIVE_UP_INTERRUPTED_REGISTRY);
  return false;
}

void scc_unlock_registry(void) {
  atomic_store_explicit(&scc_control.registry.changes, scc_control.registry.changes + 1,
                        memory_order_release);
  scc_unlock(&scc_unforked.registry);
}

bool scc_has_shadow(uintptr_t address) {
  return address < SCC_ADDRESS_LIMIT &&
         !scc_in_range(scc_control.intruders, (uintptr_t)scc_entry_address(address));
}

void *scc_take_spare(void **spares, size_t size) {
  void **memory = (void **)*spares;
  if (!memory)
    return scc_allocate_metadata(size);
  *spares = *memory;
  for (size_t i = 0; i < size / sizeof *memory; i++)
    memory[i] = 0;
  return (void *)memory;
}

void scc_give_spare(void **spares, void *memory) {
  *(void **)memory = *spares;
  *spares = memory;
}

struct scc_record *scc_innermost_record(struct scc_record *record, uintptr_t address) {
  for (struct scc_node *inner; (inner = scc_tree_find(record->children, address));)
    record = scc_as_record(inner);
  return record;
}

// The record can be found from its parent, whose extent holds its own.
static bool is_in_place(const struct scc_record *record) {
  struct scc_record *parent = record->parent;
  return scc_tree_find(*scc_records_in(parent), record->node.low) == &record->node &&
         (!parent || (parent->object.nests && parent->node.low <= record->node.low &&
                      record->node.high <= parent->node.high));
}

// Whatever gives a record up does this first: the slow path reads cached records without the lock.
static void retire(struct scc_record *record, enum scc_state state) {
  SCC_ASSERT(scc_holds_lock(&scc_unforked.registry) && is_in_place(record));
  record->object.state = state;
  if (record->object.marked)
    scc_uncache_mark(scc_end_of(&record->object));
  if (record->pool_link)
    scc_leave_pool(record);
  while (record->children)
    scc_drop_record(scc_as_record(record->children));
  if (record->poison)
    scc_give_poison_map(record->poison);
  record->poison = 0;
}

void scc_end_record(struct scc_record *record, enum scc_state state, scc_stack_id freed_at) {
  retire(record, state);
  record->object.freed_at = freed_at;
  scc_clear_shadow(record->node.low, record->node.high);
}

void scc_drop_record(struct scc_record *record) {
  retire(record, SCC_FREED);
  scc_tree_remove(scc_records_in(record->parent), &record->node);
  record->object.kind = SCC_NO_OBJECT; // For those who still remember it.
  scc_give_spare(&scc_control.registry.spare_records, record);
}

void scc_remove_record(struct scc_record *record) {
  scc_clear_shadow(record->node.low, record->node.high);
  scc_drop_record(record);
}

static void vacate(struct scc_record *parent, struct scc_range range) {
  SCC_ASSERT(scc_holds_lock(&scc_unforked.registry));
  for (struct scc_node *old;
       (old = scc_tree_overlap(*scc_records_in(parent), range.low, range.high));)
    scc_remove_record(scc_as_record(old));
  scc_clear_shadow(range.low, range.high);
}

void scc_forget_range(struct scc_range range) { vacate(0, range); }

// Keeps the promise of SCC_GAPLESS_FLAG_ADDRESS. Giving up the entry after one of argv's strings is
// cheap. Anything else without a gap may get a neighbour that is used all the time.
static void make_up_for_gap(const struct scc_object *object, struct scc_range extent) {
  if (scc_end_of(object) + SCC_MIN_GAP <= extent.high || scc_control.has_gapless_object)
    return;
  if (object->kind == SCC_ARGV)
    scc_clear_shadow(extent.high, scc_end_of(object) + SCC_MIN_GAP);
  else
    scc_control.has_gapless_object = true;
}

struct scc_record *scc_add_record(struct scc_record *parent, const struct scc_object *object,
                                  struct scc_range extent) {
  SCC_ASSERT(object->kind != SCC_NO_OBJECT);
  SCC_ASSERT(extent.low <= object->start && scc_end_of(object) <= extent.high);
  vacate(parent, extent);
  make_up_for_gap(object, extent);
  struct scc_record *record = scc_take_spare(&scc_control.registry.spare_records, sizeof *record);
  record->node.low = extent.low;
  record->node.high = extent.high;
  record->object = *object;
  record->parent = parent;
  scc_tree_insert(scc_records_in(parent), &record->node);
  if (parent)
    parent->object.nests = true;
  if (parent && parent->poison)
    parent->poison->plain_size = 0;
  SCC_ASSERT(is_in_place(record));
  return record;
}
