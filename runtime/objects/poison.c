// In a poisoned object an entry is the end of the clean stretch, not of the object. New poison must
// lower every such entry below it, so only a few are ever filled in, and they are kept in a list.
#include "poison.h"

#include "mirrors.h"
#include "registry.h"
#include "shared/metadata.h"
#include "shared/shadow.h"

enum { CLIPPED_ENTRIES = 128 };

struct scc_clipped_entries {
  _Atomic size_t next;
  struct clipped {
    uintptr_t granule;
    int64_t entry;
  } list[CLIPPED_ENTRIES];
};

// The memory may have a new owner by now, whose entry stays.
static void withdraw(struct clipped *clipped) {
  uintptr_t granule = __atomic_exchange_n(&clipped->granule, 0, __ATOMIC_RELAXED);
  if (granule)
    scc_swap_entry(granule, clipped->entry, SCC_UNFILLED);
}

int64_t scc_clip_to_poison(const struct scc_record *outer, uintptr_t granule, int64_t entry) {
  const struct scc_node *poison = scc_tree_from(outer->poison, granule);
  if (poison && poison->low <= granule)
    return SCC_SPLIT;
  if (poison && (int64_t)poison->low < entry)
    entry = (int64_t)poison->low;
  struct scc_clipped_entries *clipped = scc_control.registry.clipped;
  if (!clipped)
    return SCC_SPLIT;
  struct clipped *slot = &clipped->list[clipped->next++ % CLIPPED_ENTRIES];
  if (slot->granule != granule)
    withdraw(slot);
  *slot = (struct clipped){granule, entry};
  return entry;
}

static void add_range(struct scc_record *outer, uintptr_t low, uintptr_t high) {
  struct scc_node *node = scc_take_spare(&scc_control.registry.spare_nodes, sizeof *node);
  node->low = low;
  node->high = high;
  scc_tree_insert(&outer->poison, node);
}

// Removes the ranges that overlap `range`, and returns the span of all of them and `range`.
static struct scc_range take_ranges(struct scc_record *outer, struct scc_range range,
                                    uintptr_t reach) {
  struct scc_range span = range;
  for (struct scc_node *node;
       (node = scc_tree_overlap(outer->poison, range.low - reach, range.high + reach));) {
    span = (struct scc_range){scc_min(span.low, node->low), scc_max(span.high, node->high)};
    scc_tree_remove(&outer->poison, node);
    scc_give_spare(&scc_control.registry.spare_nodes, node);
  }
  return span;
}

static void poison_in(struct scc_record *outer, struct scc_range range) {
  struct scc_clipped_entries **clipped = &scc_control.registry.clipped;
  if (!*clipped)
    *clipped = scc_allocate_metadata(sizeof **clipped);
  if (!outer->poison) {
    // A range beyond all memory keeps the object among the poisoned, so this happens only once.
    scc_clear_shadow(outer->node.low, outer->node.high);
    add_range(outer, UINTPTR_MAX / 2, UINTPTR_MAX / 2 + 1);
    outer->object.nests = true;
  }
  for (struct clipped *c = (*clipped)->list; c < (*clipped)->list + CLIPPED_ENTRIES; c++)
    if (c->granule < range.high && c->entry > (int64_t)range.low)
      withdraw(c);
  range = take_ranges(outer, range, 1);
  add_range(outer, range.low, range.high);
}

void scc_poison(uintptr_t start, size_t size) {
  if (!size || !scc_lock_registry())
    return;
  struct scc_record *outer = scc_record_to_nest_in(start);
  if (outer && scc_is_live(&outer->object) && scc_contains(&outer->object, start))
    poison_in(outer,
              (struct scc_range){start, start + scc_min(size, scc_end_of(&outer->object) - start)});
  scc_unlock_registry();
}

// Entries that are now too low only cost a trip through the slow path.
void scc_unpoison(uintptr_t start, size_t size) {
  if (!size || !scc_lock_registry())
    return;
  struct scc_range range = {start, start + scc_min(size, SCC_ADDRESS_LIMIT)};
  for (struct scc_record *outer = scc_record_from(start); outer && outer->node.low < range.high;
       outer = scc_record_from(outer->node.high)) {
    struct scc_range span = take_ranges(outer, range, 0);
    if (span.low < range.low)
      add_range(outer, span.low, range.low);
    if (span.high > range.high)
      add_range(outer, range.high, span.high);
  }
  scc_unlock_registry();
}
