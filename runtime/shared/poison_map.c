#include "poison_map.h"

#include "control.h"
#include "metadata.h"
#include "shadow.h"

enum { SMALLEST_SHIFT = 7, WORD_BITS = 64 };
_Static_assert(SMALLEST_SHIFT + SCC_POISON_MAP_CLASSES > SCC_ADDRESS_BITS,
               "any object has a class");

static size_t length_of(size_t size) {
  return scc_poison_summary_offset(size) + scc_round_up(size / SCC_PAGE + 1, sizeof(uint64_t));
}

static struct scc_poison_map **spares_for(size_t size) {
  return &scc_control.registry.spare_poison_maps[__builtin_ctzl(size) - SMALLEST_SHIFT];
}

// The map of a huge reservation would use up the room for all other bookkeeping.
static struct scc_poison_map *new_map(size_t size) {
  const size_t length = sizeof(struct scc_poison_map) + length_of(size), huge = 1 << 30;
  if (length < huge)
    return scc_allocate_metadata(length);
  long map = scc_map(0, length, MAP_NORESERVE);
  return scc_failed(map) ? 0 : (struct scc_poison_map *)map;
}

struct scc_poison_map *scc_take_poison_map(struct scc_range range) {
  uintptr_t low = scc_round_down(range.low, SCC_GRANULE);
  size_t size = (size_t)1 << SMALLEST_SHIFT;
  while (size < range.high - low)
    size *= 2;
  struct scc_poison_map *map = *spares_for(size);
  if (map)
    *spares_for(size) = map->next_spare;
  else if (!(map = new_map(size)))
    return 0;
  map->low = low;
  map->size = size;
  return map;
}

static void paint_bytes(uint8_t *bytes, size_t count, uint8_t value) {
  // `rep stos` is slow to start. The volatile keeps the loop from becoming a call of memset.
  if (count >= 64)
    __asm__ volatile("rep stosb" : "+D"(bytes), "+c"(count) : "a"(value) : "memory");
  else
    for (size_t i = 0; i < count; i++)
      ((volatile uint8_t *)bytes)[i] = value;
}

void scc_give_poison_map(struct scc_poison_map *map) {
  scc_paint_poison(map, (struct scc_range){map->low, map->low + map->size}, false);
  map->record = 0;
  map->plain_size = 0;
  map->far_count = 0;
  map->next_spare = *spares_for(map->size);
  *spares_for(map->size) = map;
}

static void paint_bits(uint8_t *bytes, size_t first, size_t end, bool is_poisoned) {
  uint8_t value = is_poisoned ? UINT8_MAX : 0;
  uint8_t *low = bytes + first / 8, *high = bytes + (end - 1) / 8;
  uint8_t low_mask = (uint8_t)(UINT8_MAX << first % 8), high_mask = UINT8_MAX >> -end % 8;
  if (low == high) {
    low_mask &= high_mask;
  } else {
    paint_bytes(low + 1, (size_t)(high - low - 1), value);
    *high ^= (*high ^ value) & high_mask;
  }
  *low ^= (*low ^ value) & low_mask;
}

// Counts in bits. Returns `end` or more if there is none.
static size_t find_bit(const struct scc_poison_map *map, size_t first, size_t end) {
  const uint64_t *words = (const uint64_t *)map->bytes;
  for (; first < end; first = (first | (WORD_BITS - 1)) + 1) {
    uint64_t bits = words[first / WORD_BITS] >> first % WORD_BITS;
    if (bits)
      return first + (size_t)__builtin_ctzll(bits);
  }
  return end;
}

static size_t end_of_page(size_t bit) { return (bit | (SCC_PAGE - 1)) + 1; }

void scc_paint_any_poison(struct scc_poison_map *map, struct scc_range range, bool is_poisoned) {
  uint8_t *summary = map->bytes + scc_poison_summary_offset(map->size);
  const size_t end = range.high - map->low;
  for (size_t first = range.low - map->low; first < end; first = end_of_page(first)) {
    size_t page = first / SCC_PAGE, page_end = scc_min(end_of_page(first), map->size);
    if (!is_poisoned && !summary[page])
      continue;
    paint_bits(map->bytes, first, scc_min(end, page_end), is_poisoned);
    // Containers grow upwards, so a page is most likely to be clean when its end is reached.
    if (is_poisoned || end >= page_end)
      summary[page] = is_poisoned || find_bit(map, page * SCC_PAGE, first) < first;
  }
}

uintptr_t scc_find_poison(const struct scc_poison_map *map, struct scc_range range) {
  const uintptr_t low = map->low;
  const uint8_t *summary = map->bytes + scc_poison_summary_offset(map->size);
  const size_t end = scc_min(range.high - low, map->size), word_of_pages = 8 * SCC_PAGE;
  for (size_t first = range.low - low; first < end; first = end_of_page(first)) {
    while (first % word_of_pages == 0 && first + word_of_pages < end &&
           !*(const uint64_t *)(summary + first / SCC_PAGE))
      first += word_of_pages;
    size_t stop = scc_min(end, end_of_page(first));
    size_t found = summary[first / SCC_PAGE] ? find_bit(map, first, stop) : stop;
    if (found < stop)
      return low + found;
  }
  return UINTPTR_MAX;
}
