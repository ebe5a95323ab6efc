#include "registry.h"

#include "base/assertions.h"
#include "marks.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

#include <stdatomic.h>

bool scc_lock_registry(void) { return scc_lock(&scc_unforked.registry); }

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

struct scc_poison_map *scc_find_poison_map(const struct scc_record *record) {
  const struct scc_node *node = scc_tree_from(record->poison, SCC_POISON_MAP_BIAS);
  uintptr_t map = node ? node->low - SCC_POISON_MAP_BIAS : 0;
  return *scc_cached_poison_map(record) =
             map < SCC_ADDRESS_LIMIT ? (struct scc_poison_map *)map : 0;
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
  struct scc_poison_map *map = scc_poison_map_of(record);
  if (map)
    scc_give_poison_map(map);
  while (record->poison) {
    struct scc_node *node = record->poison;
    scc_tree_remove(&record->poison, node);
    scc_give_spare(&scc_control.registry.spare_nodes, node);
  }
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
  if (parent && scc_poison_map_of(parent))
    scc_poison_map_of(parent)->plain_size = 0;
  SCC_ASSERT(is_in_place(record));
  return record;
}
