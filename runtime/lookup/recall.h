// Remembers which record a base has led to lately. This answers where one entry cannot: in a granule
// that objects share, and in an object with poison. Records and maps are recycled but never unmapped, so
// a stale one is harmless to read.
#ifndef SCC_RECALL_H
#define SCC_RECALL_H

#include "objects/mirrors.h"
#include "objects/poison.h"
#include "shared/shadow.h"

static inline struct scc_record **scc_memory_of(uintptr_t base) {
  // Large enough for the blocks of -fscc-heap=system. Only what is used takes memory.
  const uintptr_t mask = 0xfffff8;
  // The sum keeps apart glibc's arenas, which lie 64 MiB from each other.
  return (struct scc_record **)(SCC_RECORD_CACHE_ADDRESS + ((base + (base >> 4)) & mask));
}

static inline struct scc_record *scc_remembered(uintptr_t base) {
  return __atomic_load_n(scc_memory_of(base), __ATOMIC_RELAXED);
}

static inline void scc_remember(uintptr_t base, struct scc_record *record) {
  __atomic_store_n(scc_memory_of(base), record, __ATOMIC_RELAXED);
}

// The live object without inner parts that holds `base`, if it is remembered.
static inline const struct scc_record *scc_recall_record(uintptr_t base) {
  const struct scc_record *record = scc_remembered(base);
  return record && record->object.state == SCC_LIVE && !record->children &&
                 scc_contains(&record->object, base)
             ? record
             : 0;
}

// The same, unless it takes another look to know that the object is there, or whether it has poison.
static inline const struct scc_record *scc_recall_plain(uintptr_t base) {
  const struct scc_record *record = scc_recall_record(base);
  return record && !record->object.unconfirmed && !record->parent ? record : 0;
}

struct scc_recalled {
  uintptr_t end;                 // of the object; 0 if nothing was recalled
  struct scc_poison_map *poison; // null if it has none
};

// The remembered object of `base`, if it holds the whole access and none of those bytes is poisoned.
static inline struct scc_recalled scc_recall_object(uintptr_t base, uintptr_t address,
                                                    size_t size) {
  const struct scc_recalled nothing = {0, 0};
  const struct scc_record *record = scc_recall_record(base);
  // An unfilled entry is better mended, so that the next access does not come here at all.
  if (!record || scc_entry(base) == SCC_UNFILLED)
    return nothing;
  const uintptr_t end = scc_end_of(&record->object);
  if (!scc_contains(&record->object, address) || size > end - address)
    return nothing;
  for (const struct scc_record *parent; (parent = record->parent);)
    record = parent;
  struct scc_poison_map *poison = record->poison;
  if (poison ? scc_is_poisoned(poison, address, size) ||
                   (record->object.unconfirmed && scc_is_stale_mirror(record))
             : record->object.unconfirmed)
    return nothing;
  if (poison && address >= base + SCC_FAR_DISTANCE)
    scc_note_far_access(poison, scc_round_down(base, SCC_GRANULE), end);
  return (struct scc_recalled){end, poison};
}

// The same where that takes no call, for a base whose entry is filled in. False may only mean that it would.
static inline bool scc_recalls_quickly(uintptr_t base, uintptr_t address, size_t size) {
  const struct scc_record *record = scc_recall_plain(base);
  if (!record || size - 1 >= SCC_QUICK_POISON_SIZE || address < record->object.start ||
      address > scc_end_of(&record->object) - size)
    return false;
  struct scc_poison_map *poison = record->poison;
  return !poison || ((address < base + SCC_FAR_DISTANCE || --poison->trips_left >= 0) &&
                     !scc_are_few_poisoned(poison, address, size));
}

// Whether the two are remembered to be in one object, or just past it. Poison does not matter to an escape.
static inline bool scc_recalls_both(uintptr_t base, uintptr_t pointer) {
  const struct scc_record *record = scc_recall_record(base);
  return record && !record->object.unconfirmed &&
         pointer - record->object.start <= record->object.size && scc_entry(base) != SCC_UNFILLED;
}

static inline bool scc_recall(uintptr_t base, uintptr_t address, size_t size) {
  return scc_recall_object(base, address, size).end;
}

// Where the clean bytes from `base` on end.
static inline uintptr_t scc_recalled_limit(struct scc_recalled object, uintptr_t base) {
  if (!object.poison)
    return object.end;
  return scc_min(object.end, scc_find_poison(object.poison, (struct scc_range){base, object.end}));
}

#endif
