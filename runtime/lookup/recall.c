// Records are recycled but never unmapped, so a stale one is harmless to read.
#include "recall.h"

#include "objects/mirrors.h"
#include "objects/poison.h"
#include "shared/handover.h"
#include "shared/shadow.h"

#define INLINE static inline __attribute__((always_inline))

INLINE const struct scc_record *record_that_holds(uintptr_t base, uintptr_t address, size_t size) {
  const struct scc_record *record = *scc_remembered(base);
  if (!record || record->object.state != SCC_LIVE || record->children)
    return 0;
  const struct scc_object *object = &record->object;
  bool holds = scc_contains(object, base) && scc_contains(object, address) &&
               size <= scc_end_of(object) - address;
  return holds ? record : 0;
}

INLINE const struct scc_record *outermost(const struct scc_record *record) {
  for (const struct scc_record *parent; (parent = record->parent);)
    record = parent;
  return record;
}

__attribute__((preserve_most, noinline)) static bool is_usable(const struct scc_record *outer,
                                                               uintptr_t address, size_t size) {
  const struct scc_poison_map *map = scc_poison_map_of(outer);
  if (outer->object.unconfirmed && (!map || scc_is_stale_mirror(outer)))
    return false;
  return map && scc_find_poison(map, (struct scc_range){address, address + size}) == UINTPTR_MAX;
}

INLINE uintptr_t recall(uintptr_t base, uintptr_t address, size_t size) {
  const struct scc_record *record = record_that_holds(base, address, size);
  if (!record)
    return 0;
  const uintptr_t end = scc_end_of(&record->object);
  const struct scc_record *outer = outermost(record);
  if (!outer->poison)
    return outer->object.unconfirmed ? 0 : end;
  // Nearly always one word of the map decides.
  enum { MOST_IN_A_WORD = 57 };
  const struct scc_poison_map *map = *scc_cached_poison_map(outer);
  if (!map || map->record != outer || size > MOST_IN_A_WORD || outer->object.unconfirmed)
    return is_usable(outer, address, size) ? end : 0;
  uint64_t bits = scc_poison_bits(map, address);
  return bits & (((uint64_t)1 << size) - 1) ? 0 : end;
}

uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size) {
  return recall(base, address, size);
}

// An unfilled entry is better mended, so that the next access does not come here at all.
uintptr_t scc_recall_for_stub(uintptr_t base, uintptr_t address, size_t word) {
  if (scc_control.cores.newest_release > SCC_CORE_RELEASE || scc_entry(base) == SCC_UNFILLED)
    return 0;
  return recall(base, address, word >> SCC_USE_BITS);
}

uintptr_t scc_recall_for_loop(uintptr_t base, uintptr_t address, size_t word) {
  uintptr_t end = scc_recall_for_stub(base, address, word);
  const struct scc_record *record = *scc_remembered(base);
  if (!end || !outermost(record)->poison)
    return end;
  return scc_min(end, scc_next_poison(outermost(record), base));
}
