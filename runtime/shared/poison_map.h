// The poisoned bytes of one object, as a bit for each byte. Like ASan's shadow it takes no lock, so
// two threads may change it at once unless they touch the same aligned 8 bytes of the object.
#ifndef SCC_POISON_MAP_H
#define SCC_POISON_MAP_H

#include "base/sys.h"

#include <scc/abi.h>

enum { SCC_POISON_MAP_CLASSES = 41, SCC_FAR_ENTRIES = 16 };

struct scc_poison_map {
  struct scc_poison_map *next_spare;
  // That of the object, if it starts at `low` and there is no more to know about it. Otherwise 0.
  size_t plain_size;
  struct scc_record *record; // null while it is spare
  uintptr_t low;             // the address that the first bit stands for, which starts a granule
  size_t size;               // the number of bits, a power of two
  // For far entries (objects/poison.h): the trips until the next is made, and how many have been.
  int32_t trips_left;
  uint32_t far_count;
  uintptr_t far_granules[SCC_FAR_ENTRIES];
  // The bits. Then, so that a search can skip clean pages, a byte for each SCC_PAGE of them that is
  // set if any of those may be.
  uint8_t bytes[];
};

// Both want the registry's lock held. The first returns null if memory has run out.
struct scc_poison_map *scc_take_poison_map(struct scc_range range);
void scc_give_poison_map(struct scc_poison_map *map);

// A word of zeros follows the bits, for scc_poison_bits to read.
static inline size_t scc_poison_summary_offset(size_t size) { return size / 8 + sizeof(uint64_t); }

void scc_paint_any_poison(struct scc_poison_map *map, struct scc_range range, bool is_poisoned);

// `range` must be within the map.
static inline void scc_paint_poison(struct scc_poison_map *map, struct scc_range range,
                                    bool is_poisoned) {
  // Containers mostly change one element: a few whole bytes of the map, short of a page's end.
  const size_t first = range.low - map->low, end = range.high - map->low;
  if ((first | end) % 8 || end - first > 64 || first / SCC_PAGE != end / SCC_PAGE) {
    scc_paint_any_poison(map, range, is_poisoned);
    return;
  }
  if (is_poisoned)
    map->bytes[scc_poison_summary_offset(map->size) + first / SCC_PAGE] = true;
  for (size_t i = first / 8; i < end / 8; i++)
    ((volatile uint8_t *)map->bytes)[i] = is_poisoned ? UINT8_MAX : 0;
}

// The first poisoned byte in `range`, or UINTPTR_MAX.
uintptr_t scc_find_poison(const struct scc_poison_map *map, struct scc_range range);

// The bits for the 57 bytes or more from `address` on, which must be within the map.
static inline uint64_t scc_poison_bits(const struct scc_poison_map *map, uintptr_t address) {
  typedef uint64_t unaligned __attribute__((aligned(1), may_alias));
  size_t bit = (address - map->low) & (map->size - 1); // A reader's map may have been recycled.
  return *(const unaligned *)(map->bytes + bit / 8) >> bit % 8;
}

enum { SCC_QUICK_POISON_SIZE = 56 };

// For at most SCC_QUICK_POISON_SIZE bytes.
static inline bool scc_are_few_poisoned(const struct scc_poison_map *map, uintptr_t start,
                                        size_t size) {
  return scc_poison_bits(map, start) & (((uint64_t)1 << size) - 1);
}

static inline bool scc_is_poisoned(const struct scc_poison_map *map, uintptr_t start, size_t size) {
  if (size <= SCC_QUICK_POISON_SIZE)
    return scc_are_few_poisoned(map, start, size);
  return scc_find_poison(map, (struct scc_range){start, start + size}) != UINTPTR_MAX;
}

#endif
