#include "poison.h"

#include "shared/metadata.h"
#include "shared/shadow.h"

// The memory may have a new owner by now, whose entry stays.
static void withdraw(struct scc_clipped_entry *clipped) {
  uintptr_t granule = __atomic_exchange_n(&clipped->granule, 0, __ATOMIC_RELAXED);
  if (granule)
    scc_swap_entry(granule, clipped->entry, SCC_UNFILLED);
}

uintptr_t scc_next_poison(const struct scc_record *outer, uintptr_t address) {
  const struct scc_poison_map *map = scc_poison_map_of(outer);
  if (map)
    return scc_find_poison(map, (struct scc_range){scc_max(address, map->low), UINTPTR_MAX});
  const struct scc_node *poison = scc_tree_from(outer->poison, address);
  return poison ? scc_max(poison->low, address) : UINTPTR_MAX;
}

int64_t scc_clip_to_poison(const struct scc_record *outer, uintptr_t granule, int64_t entry) {
  const struct scc_poison_map *map = scc_poison_map_of(outer);
  uintptr_t reach = granule + SCC_POISON_REACH;
  uintptr_t limit = map && granule > map->low
                        ? scc_min(scc_find_poison(map, (struct scc_range){granule, reach}), reach)
                        : scc_next_poison(outer, granule);
  if (limit == granule)
    return SCC_SPLIT;
  entry = (int64_t)scc_min((uintptr_t)entry, limit);
  struct scc_clipped_entries *clipped = scc_control.registry.clipped;
  if (map || !clipped)
    return map ? entry : SCC_SPLIT;
  struct scc_clipped_entry *slot = &clipped->list[clipped->next++ % SCC_CLIPPED_ENTRIES];
  if (slot->granule != granule)
    withdraw(slot);
  *slot = (struct scc_clipped_entry){granule, entry};
  return entry;
}

static void shorten_entry(uintptr_t granule) {
  const int64_t entry = scc_entry(granule), reach = (int64_t)(granule + SCC_POISON_REACH);
  if (scc_is_end(entry) && entry > reach)
    scc_swap_entry(granule, entry, reach);
}

void scc_note_far_access(struct scc_poison_map *map, uintptr_t granule, uintptr_t limit) {
  // More busy bases than the list holds would otherwise displace each other on every access.
  enum { TRIPS_BETWEEN = 32 };
  if (--map->trips_left >= 0)
    return;
  map->trips_left = TRIPS_BETWEEN;
  const uintptr_t reach = granule + SCC_POISON_REACH;
  if (granule - map->low >= map->plain_size || limit <= reach ||
      scc_entry(granule) != (int64_t)reach)
    return;
  const uint32_t number = (uint32_t)((granule - map->low) / SCC_GRANULE);
  const uint32_t count = map->far_count;
  uint32_t *slot = &map->far_granules[count % SCC_FAR_ENTRIES];
  const uint32_t displaced = __atomic_exchange_n(slot, number, __ATOMIC_SEQ_CST);
  if (count >= SCC_FAR_ENTRIES)
    shorten_entry(scc_far_granule(map, displaced));
  // Another thread may take the slot or add poison meanwhile, and not see this entry.
  if (__sync_bool_compare_and_swap(&map->far_count, count,
                                   count + 1 < 2 * SCC_FAR_ENTRIES ? count + 1 : SCC_FAR_ENTRIES) &&
      scc_swap_entry(granule, (int64_t)reach, (int64_t)limit) &&
      (*slot != number || scc_find_poison(map, (struct scc_range){granule, limit}) < limit))
    shorten_entry(granule);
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

void scc_prepare_for_poison(struct scc_record *outer) {
  if (outer->poison)
    return;
  scc_allocate_once((void **)&scc_control.registry.clipped, sizeof(struct scc_clipped_entries));
  scc_control.has_poison = true;
  scc_clear_shadow(outer->node.low, outer->node.high);
  outer->object.nests = true;
  struct scc_poison_map *map =
      scc_take_poison_map((struct scc_range){outer->object.start, scc_end_of(&outer->object)});
  if (map) {
    map->record = outer;
    if (!outer->children && !outer->object.unconfirmed && map->low == outer->object.start)
      map->plain_size = outer->object.size;
  }
  *scc_cached_poison_map(outer) = map;
  uintptr_t low = map ? SCC_POISON_MAP_BIAS + (uintptr_t)map : SCC_NO_POISON_MAP;
  add_range(outer, low, low + 1);
}

void scc_add_to_poison_tree(struct scc_record *outer, struct scc_range range) {
  struct scc_clipped_entries *clipped = scc_control.registry.clipped;
  for (size_t i = 0; i < scc_min(clipped->next, SCC_CLIPPED_ENTRIES); i++)
    if (clipped->list[i].granule < range.high && clipped->list[i].entry > (int64_t)range.low)
      withdraw(&clipped->list[i]);
  range = take_ranges(outer, range, 1);
  add_range(outer, range.low, range.high);
}

// Entries that are now too low only cost a trip through the slow path.
void scc_take_from_poison_tree(struct scc_record *outer, struct scc_range range) {
  struct scc_range span = take_ranges(outer, range, 0);
  if (span.low < range.low)
    add_range(outer, span.low, range.low);
  if (span.high > range.high)
    add_range(outer, range.high, span.high);
}
