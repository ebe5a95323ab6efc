#include "poison.h"

#include "shared/give_ups.h"
#include "shared/shadow.h"

static uintptr_t next_in_map(const struct scc_poison_map *map, uintptr_t address) {
  return scc_find_poison(map, (struct scc_range){scc_max(address, map->low), UINTPTR_MAX});
}

uintptr_t scc_next_poison(const struct scc_record *outer, uintptr_t address) {
  const struct scc_poison_map *map = outer->poison;
  return map ? next_in_map(map, address) : UINTPTR_MAX;
}

int64_t scc_clip_to_poison(const struct scc_poison_map *map, uintptr_t granule, int64_t entry) {
  const uintptr_t reach = granule + SCC_POISON_REACH;
  const uintptr_t limit =
      granule > map->low ? scc_min(scc_find_poison(map, (struct scc_range){granule, reach}), reach)
                         : next_in_map(map, granule);
  return limit == granule ? SCC_SPLIT : (int64_t)scc_min((uintptr_t)entry, limit);
}

static void shorten_entry(uintptr_t granule) {
  const int64_t entry = scc_entry(granule), reach = (int64_t)(granule + SCC_POISON_REACH);
  if (scc_is_end(entry) && entry > reach)
    scc_swap_entry(granule, entry, reach);
}

void scc_note_far_access(struct scc_poison_map *map, uintptr_t granule, uintptr_t end) {
  // More busy bases than the list holds would otherwise displace each other on every access.
  enum { TRIPS_BETWEEN = 32 };
  if (--map->trips_left >= 0)
    return;
  map->trips_left = TRIPS_BETWEEN;
  const uintptr_t reach = granule + SCC_POISON_REACH;
  const uintptr_t limit = scc_min(end, next_in_map(map, granule));
  if (granule - map->low >= map->plain_size || limit <= reach ||
      scc_entry(granule) != (int64_t)reach)
    return;
  const uint32_t count = map->far_count;
  uintptr_t *slot = &map->far_granules[count % SCC_FAR_ENTRIES];
  const uintptr_t displaced = __atomic_exchange_n(slot, granule, __ATOMIC_SEQ_CST);
  if (count >= SCC_FAR_ENTRIES)
    shorten_entry(displaced);
  // Another thread may take the slot or add poison meanwhile, and not see this entry.
  if (__sync_bool_compare_and_swap(&map->far_count, count,
                                   count + 1 < 2 * SCC_FAR_ENTRIES ? count + 1 : SCC_FAR_ENTRIES) &&
      scc_swap_entry(granule, (int64_t)reach, (int64_t)limit) &&
      (*slot != granule || scc_find_poison(map, (struct scc_range){granule, limit}) < limit))
    shorten_entry(granule);
}

struct scc_poison_map *scc_prepare_for_poison(struct scc_record *outer) {
  if (outer->poison)
    return outer->poison;
  struct scc_poison_map *map =
      scc_take_poison_map((struct scc_range){outer->object.start, scc_end_of(&outer->object)});
  if (!map) {
    scc_give_up(SCC_GIVE_UP_NO_ROOM_FOR_POISON);
    return 0;
  }
  scc_control.has_poison = true;
  scc_clear_shadow(outer->node.low, outer->node.high);
  outer->object.nests = true;
  map->record = outer;
  if (!outer->children && !outer->object.unconfirmed && map->low == outer->object.start)
    map->plain_size = outer->object.size;
  return outer->poison = map;
}
