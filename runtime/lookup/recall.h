// Remembers which record a base has led to lately. This answers where one entry cannot: in a granule
// that objects share, and in an object with poison. The slow path's stubs do the commonest cases by
// themselves, for which they need the constants here.
#ifndef SCC_RECALL_H
#define SCC_RECALL_H

// Large enough for the blocks of -fscc-heap=system. Only what is used takes memory.
#define SCC_REMEMBERED_MASK 0xfffff8

// Added to the address of a poison map, which is remembered in place of its record.
#define SCC_REMEMBERS_MAP 1

// Offsets in struct scc_record and struct scc_poison_map.
#define SCC_RECORD_START 0x20
#define SCC_RECORD_SIZE 0x28
#define SCC_RECORD_STATE 0x49
#define SCC_RECORD_UNCONFIRMED 0x4f
#define SCC_RECORD_PARENT 0x50
#define SCC_RECORD_CHILDREN 0x58
#define SCC_RECORD_POISON 0x60
// These count from a map's address plus SCC_REMEMBERS_MAP.
#define SCC_MAP_PLAIN_SIZE 0x07
#define SCC_MAP_LOW 0x17
#define SCC_MAP_TRIPS_LEFT 0x27
#define SCC_MAP_BYTES 0x6f

#ifndef __ASSEMBLER__
#include "objects/registry.h"

// The sum keeps apart glibc's arenas, which lie 64 MiB from each other.
static inline uintptr_t *scc_memory_of(uintptr_t base) {
  return (uintptr_t *)(SCC_RECORD_CACHE_ADDRESS + ((base + (base >> 4)) & SCC_REMEMBERED_MASK));
}

static inline struct scc_record *scc_remembered(uintptr_t base) {
  const uintptr_t word = __atomic_load_n(scc_memory_of(base), __ATOMIC_RELAXED);
  return word & SCC_REMEMBERS_MAP ? ((struct scc_poison_map *)(word - SCC_REMEMBERS_MAP))->record
                                  : (struct scc_record *)word;
}

static inline void scc_remember(uintptr_t base, struct scc_record *record) {
  const struct scc_poison_map *map = scc_poison_map_of(record);
  __atomic_store_n(scc_memory_of(base),
                   map && map->plain_size ? (uintptr_t)map + SCC_REMEMBERS_MAP : (uintptr_t)record,
                   __ATOMIC_RELAXED);
}

// If a live object without inner parts is remembered that holds `base` and the whole access, none of
// which is poisoned, returns where its clean bytes from `base` on end. Otherwise returns 0.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size);
#endif

#endif
