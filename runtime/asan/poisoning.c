#include "poisoning.h"

#include "objects/mirrors.h"
#include "objects/poison.h"
#include "objects/reading.h"
#include "shared/give_ups.h"
#include "shared/shadow.h"

// Poisoning and unpoisoning each get a copy, without the other's branches.
#define SPECIALISED __attribute__((always_inline)) static inline

// Maps and records are recycled but never unmapped, so a stale one is harmless to read.
static struct scc_poison_map *_Atomic *recent_map(uintptr_t address) {
  enum { COUNT = 32768, STRETCH = 64 };
  static struct scc_poison_map *_Atomic maps[COUNT];
  return &maps[address / STRETCH % COUNT];
}

// Only an entry that reaches the change is affected by it, and now reaches `limit`.
static inline void refresh_entry(uintptr_t granule, uintptr_t changed, uintptr_t limit) {
  const int64_t entry = scc_entry(granule);
  if (granule >= changed || (entry >= (int64_t)changed && entry != SCC_UNKNOWN))
    scc_set_entry(granule, limit > granule ? (int64_t)limit : SCC_SPLIT);
}

static inline uintptr_t next_poison(const struct scc_poison_map *map, struct scc_range range) {
  // Two words cover what a near entry can reach.
  enum { SURE_BITS = 56 };
  for (int word = 0; word < 2 && range.low < range.high; word++, range.low += SURE_BITS) {
    const uint64_t bits = scc_poison_bits(map, range.low);
    if (bits)
      return scc_min(range.low + (uintptr_t)__builtin_ctzll(bits), range.high);
  }
  return range.low < range.high ? scc_min(scc_find_poison(map, range), range.high) : range.high;
}

// A far entry that starts before the change follows it.
SPECIALISED void refresh_far_entry(const struct scc_poison_map *map, uintptr_t granule,
                                   struct scc_range changed, uintptr_t end, bool is_poisoned) {
  if (granule == changed.low ||
      (granule < changed.low && scc_entry(granule) >= (int64_t)changed.low))
    refresh_entry(granule, changed.low,
                  is_poisoned ? changed.low
                              : next_poison(map, (struct scc_range){changed.high, end}));
}

SPECIALISED void refresh_shadow(const struct scc_record *outer, const struct scc_poison_map *map,
                                struct scc_range changed, bool is_poisoned) {
  enum { MOST_AT_ONCE = 16 << 10 };
  const uintptr_t first = map->low, end = scc_end_of(&outer->object);
  const uintptr_t low =
      scc_max(scc_round_down(changed.low, SCC_GRANULE) - SCC_POISON_REACH + SCC_GRANULE,
              first + SCC_GRANULE);
  // Granules that objects may share need a look at the records.
  const bool is_plain = !outer->children && !outer->object.gapless;
  for (size_t i = scc_min(map->far_count, SCC_FAR_ENTRIES); i--;) {
    const uintptr_t granule = map->far_granules[i];
    if (is_plain)
      refresh_far_entry(map, granule, changed, end, is_poisoned);
    else
      scc_set_entry(granule, SCC_UNFILLED);
  }
  if (is_plain)
    refresh_far_entry(map, first, changed, end, is_poisoned);
  else
    scc_set_entry(first, SCC_UNFILLED);
  if (!is_plain || changed.high > low + MOST_AT_ONCE) {
    scc_clear_shadow(low, changed.high);
    return;
  }
  const uintptr_t limit =
      is_poisoned
          ? changed.low
          : next_poison(map, (struct scc_range){changed.high,
                                                scc_min(changed.high + SCC_POISON_REACH, end)});
  for (uintptr_t granule = low; granule < changed.high; granule += SCC_GRANULE)
    refresh_entry(granule, changed.low, scc_min(limit, granule + SCC_POISON_REACH));
}

SPECIALISED void paint(const struct scc_record *outer, struct scc_poison_map *map,
                       struct scc_range range, bool is_poisoned) {
  // New poison must be in the map before an entry is mended from it. Otherwise the map comes last,
  // since reading a word of it would wait for the bytes that were just stored.
  if (is_poisoned)
    scc_paint_poison(map, range, true);
  refresh_shadow(outer, map, range, is_poisoned);
  if (!is_poisoned)
    scc_paint_poison(map, range, false);
}

// The map of an object that holds all of `range`.
static struct scc_poison_map *map_to_paint(const struct scc_record *record,
                                           struct scc_range range) {
  if (!record || record->object.state != SCC_LIVE || range.low < record->object.start ||
      range.high > scc_end_of(&record->object) ||
      (record->object.unconfirmed && scc_is_stale_mirror(record)))
    return 0;
  return record->poison;
}

SPECIALISED bool paint_without_lock(struct scc_range range, bool is_poisoned) {
  struct scc_poison_map *map = *recent_map(range.low);
  struct scc_record *record = map ? map->record : 0;
  if (!record || ((range.low < map->low || range.high > map->low + map->plain_size) &&
                  map_to_paint(record, range) != map)) {
    struct scc_reading reading = scc_begin_reading();
    record = scc_record_from(range.low);
    if (!is_poisoned && (!record || record->node.low >= range.high))
      return scc_is_stable(&reading);
    map = map_to_paint(record, range);
    if (!map || !scc_is_stable(&reading))
      return false;
    atomic_store_explicit(recent_map(range.low), map, memory_order_relaxed);
  }
  paint(record, map, range, is_poisoned);
  return true;
}

static void paint_with_lock(struct scc_record *outer, struct scc_range range, bool is_poisoned) {
  range = (struct scc_range){scc_max(range.low, outer->object.start),
                             scc_min(range.high, scc_end_of(&outer->object))};
  if (range.low >= range.high || !scc_is_live(&outer->object) || scc_is_stale_mirror(outer))
    return;
  struct scc_poison_map *map = scc_prepare_for_poison(outer);
  if (map)
    paint(outer, map, range, is_poisoned);
}

static struct scc_range range_of(uintptr_t start, size_t size) {
  return (struct scc_range){start, start + scc_min(size, SCC_ADDRESS_LIMIT)};
}

void scc_poison(uintptr_t start, size_t size) {
  if (!size || paint_without_lock(range_of(start, size), true) || !scc_lock_registry())
    return;
  struct scc_record *outer = scc_record_to_nest_in(start);
  if (outer && scc_contains(&outer->object, start))
    paint_with_lock(outer, range_of(start, size), true);
  else if (!outer)
    scc_give_up(SCC_GIVE_UP_POISON_OUTSIDE_OBJECTS);
  scc_unlock_registry();
}

void scc_unpoison(uintptr_t start, size_t size) {
  struct scc_range range = range_of(start, size);
  if (!size || paint_without_lock(range, false) || !scc_lock_registry())
    return;
  for (struct scc_record *outer = scc_record_from(start); outer && outer->node.low < range.high;
       outer = scc_record_from(outer->node.high))
    if (outer->poison)
      paint_with_lock(outer, range, false);
  scc_unlock_registry();
}
