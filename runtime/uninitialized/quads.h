// The state of a quad: 4 aligned bytes, which share a cell. A mask has 0xff for each byte that is meant.
#ifndef SCC_QUADS_H
#define SCC_QUADS_H

#include "witness.h"

typedef uint32_t quad __attribute__((may_alias, aligned(1)));

#define INLINE static inline __attribute__((always_inline))

INLINE quad *shadow_of(uintptr_t address) { return (quad *)scc_value_shadow(address); }

INLINE uint32_t nonzero_bytes(uint32_t bits) {
  return ((((bits & 0x7f7f7f7f) + 0x7f7f7f7f) | bits) >> 7 & 0x01010101) * 0xff;
}

// The bytes of the quad at `at` that lie in `range`, which overlaps it.
INLINE uint32_t bytes_within(uintptr_t at, struct scc_range range) {
  const uint32_t from_low = range.low > at ? UINT32_MAX << 8 * (range.low - at) : UINT32_MAX;
  return range.high < at + 4 ? from_low & UINT32_MAX >> 8 * (at + 4 - range.high) : from_low;
}

INLINE unsigned count_bytes(uint32_t mask) { return (mask & 0x01010101) * 0x01010101 >> 24; }

INLINE unsigned first_byte(uint32_t mask) { return (unsigned)__builtin_ctz(mask) / 8; }

// Byte by byte, since another thread may be storing to the others.
static inline void set_shadow(uintptr_t at, uint32_t mask, uint32_t bits) {
  for (unsigned i = 0; i < 4; i++)
    if (mask >> 8 * i & 1)
      scc_value_shadow(at)[i] = (uint8_t)(bits >> 8 * i);
}

struct state {
  uint32_t unwritten; // the bytes that still equal their witness
  uint32_t changed;   // and those that did not
  uint32_t origin;    // of the quad's first byte; only flags if it is as it was born
};

INLINE struct state examine_quad(const struct scc_home *home, uintptr_t at, uint32_t mask) {
  const uint32_t set = nonzero_bytes(*shadow_of(at)) & mask;
  if (!set)
    return (struct state){0, 0, 0};
  const struct scc_cell *cell = scc_cell_at(at);
  uint32_t witness, origin;
  if (scc_is_current(cell, home)) {
    witness = cell->witness;
    const bool is_sure = (cell->time ^ (uint32_t)home->salt) == home->now && !home->may_be_shared;
    origin = cell->origin | (is_sure ? 0 : SCC_IS_EXPOSED);
  } else if (home->salt) {
    const bool is_filled = home->salt != SCC_ZERO_SALT;
    witness = is_filled ? (uint32_t)(home->salt >> 8 * (at & 4)) : 0;
    origin = (is_filled ? SCC_IS_WITNESS : 0) | (home->born == home->now ? 0 : SCC_IS_EXPOSED);
  } else { // What a frame or a block that is gone has left behind.
    set_shadow(at, set, 0);
    return (struct state){0, 0, 0};
  }
  const uint32_t changed = nonzero_bytes(*(const quad *)at ^ witness) & set;
  if (SCC_UNLIKELY(changed)) {
    set_shadow(at, changed, 0);
    scc_values.changes_seen += count_bytes(changed);
    if (!(origin & SCC_IS_EXPOSED)) // Something has written unseen, so trust no other byte either.
      scc_note_library_ran();
    origin |= SCC_IS_EXPOSED;
  }
  return (struct state){set & ~changed, changed, origin};
}

// The origin of the quad's first unwritten byte.
INLINE uint32_t origin_of(const struct scc_home *home, uintptr_t at, struct state state,
                          const char *member) {
  const unsigned first = first_byte(state.unwritten);
  if (state.origin & ~SCC_ORIGIN_FLAGS)
    return state.origin & SCC_IS_WITNESS ? scc_advance_origin(state.origin, first) : state.origin;
  return scc_make_origin(home->kind, home->maker, home->end - home->start, at + first - home->start,
                         member) |
         state.origin;
}

// A vector may be read across the end of its object, where the value shadow has the birth.
static inline struct scc_range clip(const struct scc_home *home, uintptr_t address, size_t size) {
  return (struct scc_range){scc_max(address, home->start), scc_min(address + size, home->end)};
}

// Clears the shadow of a range that unchecked code has, or may have, written.
static inline void take_as_written(struct scc_range range) {
  for (uintptr_t at = range.low; at < range.high; at++)
    *(volatile uint8_t *)scc_value_shadow(at) = 0;
}

// Unchecked code has been seen to write just before `address`.
void scc_follow_write(const struct scc_home *home, uintptr_t address);

#endif
