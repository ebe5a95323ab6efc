// The poisoned bytes of one object, as a bit for each byte. Like ASan's shadow it takes no lock, so
// two threads may change it at once unless they touch the same aligned 8 bytes of the object.
#ifndef SCC_POISON_MAP_H
#define SCC_POISON_MAP_H

#include "base/sys.h"

#include <scc/abi.h>

enum { SCC_POISON_MAP_CLASSES = 28 };

struct scc_poison_map {
  struct scc_poison_map *next_spare;
  // That of the object, if it starts at `low` and there is no more to know about it. Otherwise 0.
  size_t plain_size;
  struct scc_record *record; // null while it is spare
  uintptr_t low;             // the address that the first bit stands for, which starts a granule
  size_t size;               // the number of bits, a power of two
  // The bits. Then, so that a search can skip clean pages, a byte for each SCC_PAGE of them that is
  // set if any of those may be.
  uint8_t bytes[];
};

// Both want the registry's lock held. The first returns null if `range` is too large for a map.
struct scc_poison_map *scc_take_poison_map(struct scc_range range);
void scc_give_poison_map(struct scc_poison_map *map);

// `range` must be within the map.
void scc_paint_poison(struct scc_poison_map *map, struct scc_range range, bool is_poisoned);

// The first poisoned byte in `range`, or UINTPTR_MAX.
uintptr_t scc_find_poison(const struct scc_poison_map *map, struct scc_range range);

// The bits for the 57 bytes or more from `address` on, which must be within the map.
static inline uint64_t scc_poison_bits(const struct scc_poison_map *map, uintptr_t address) {
  typedef uint64_t unaligned __attribute__((aligned(1), may_alias));
  size_t bit = (address - map->low) & (map->size - 1); // A reader's map may have been recycled.
  return *(const unaligned *)(map->bytes + bit / 8) >> bit % 8;
}

#endif
