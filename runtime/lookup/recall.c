#include "recall.h"

#include "objects/mirrors.h"
#include "objects/poison.h"
#include "shared/shadow.h"

#define IS_AT(offset, type, member) _Static_assert(offsetof(struct type, member) == (offset), "")
IS_AT(SCC_RECORD_START, scc_record, object.start);
IS_AT(SCC_RECORD_SIZE, scc_record, object.size);
IS_AT(SCC_RECORD_STATE, scc_record, object.state);
IS_AT(SCC_RECORD_UNCONFIRMED, scc_record, object.unconfirmed);
IS_AT(SCC_RECORD_PARENT, scc_record, parent);
IS_AT(SCC_RECORD_CHILDREN, scc_record, children);
IS_AT(SCC_RECORD_POISON, scc_record, poison);
IS_AT(SCC_MAP_PLAIN_SIZE + SCC_REMEMBERS_MAP, scc_poison_map, plain_size);
IS_AT(SCC_MAP_LOW + SCC_REMEMBERS_MAP, scc_poison_map, low);
IS_AT(SCC_MAP_TRIPS_LEFT + SCC_REMEMBERS_MAP, scc_poison_map, trips_left);
IS_AT(SCC_MAP_BYTES + SCC_REMEMBERS_MAP, scc_poison_map, bytes);

// Records are recycled but never unmapped, so a stale one is harmless to read.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size) {
  const struct scc_record *record = scc_remembered(base);
  // An unfilled entry is better mended, so that the next access does not come here at all.
  if (!record || record->object.state != SCC_LIVE || record->children ||
      scc_entry(base) == SCC_UNFILLED)
    return 0;
  const struct scc_object *object = &record->object;
  const uintptr_t end = scc_end_of(object);
  if (!scc_contains(object, base) || !scc_contains(object, address) || size > end - address)
    return 0;
  for (const struct scc_record *parent; (parent = record->parent);)
    record = parent;
  if (!record->poison)
    return record->object.unconfirmed ? 0 : end;
  struct scc_poison_map *map = scc_poison_map_of(record);
  if (!map || scc_is_stale_mirror(record) ||
      scc_find_poison(map, (struct scc_range){address, address + size}) != UINTPTR_MAX)
    return 0;
  const uintptr_t limit = scc_min(end, scc_find_poison(map, (struct scc_range){base, end}));
  if (address >= base + SCC_FAR_DISTANCE)
    scc_note_far_access(map, scc_round_down(base, SCC_GRANULE), limit);
  return limit;
}
