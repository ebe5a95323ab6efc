// Notes the witnesses of unwritten bytes that are stored or copied.
#include "examine.h"

#include "quads.h"

// The bytes in `mask` are unwritten, will hold `contents`, and the first of them has this origin. The
// quad's other bytes come to share their cell.
INLINE void write_cell(const struct scc_home *home, uintptr_t at, uint32_t mask, uint32_t contents,
                       uint32_t origin, uint32_t others_mask) {
  const struct state others = examine_quad(home, at, others_mask);
  if (origin & SCC_IS_WITNESS)
    origin = scc_advance_origin(origin, -(ptrdiff_t)first_byte(mask));
  if (others.unwritten && others.origin & SCC_IS_EXPOSED) {
    set_shadow(at, others.unwritten, 0);
  } else if (others.unwritten) {
    if (!scc_origin_tracking() && !scc_is_same_maker(origin, origin_of(home, at, others, 0)))
      origin = (origin & SCC_ORIGIN_FLAGS) | SCC_UNKNOWN_ORIGIN;
    origin &= others.origin | ~SCC_IS_WITNESS;
  }
  *scc_cell_to_write(at) =
      (struct scc_cell){(contents & mask) | (*(const quad *)at & ~mask), origin & ~SCC_IS_PROVEN,
                        home->now ^ (uint32_t)home->salt};
}

void scc_note_unwritten(uintptr_t address, size_t size, uint32_t origin) {
  if (!scc_has_value_shadow(address))
    return;
  const struct scc_home home = scc_find_home(address);
  const struct scc_range range = clip(&home, address, size), whole = {home.start, home.end};
  uintptr_t first = 0;
  for (uintptr_t at = scc_round_down(range.low, 4); at < range.high && range.low < range.high;
       at += 4) {
    const uint32_t within = bytes_within(at, range), mask = nonzero_bytes(*shadow_of(at)) & within;
    if (!mask)
      continue;
    const uintptr_t here = at + first_byte(mask);
    first = first ? first : here;
    write_cell(&home, at, mask, *(const quad *)at,
               origin & SCC_IS_WITNESS ? scc_advance_origin(origin, (ptrdiff_t)(here - first))
                                       : origin,
               bytes_within(at, whole) & ~within);
  }
}

struct copy {
  struct scc_home source, target;
  uintptr_t distance; // from the source to the target
  const struct scc_frame *site;
  // The last quad's origin, before and after it was chained, spares most look-ups for the next.
  uint32_t last_origin, last_chained;
  uintptr_t born_at;
  uint32_t born_origin;
};

INLINE uint32_t origin_for_copy(struct copy *copy, uintptr_t at, struct state state) {
  const uintptr_t first = at + first_byte(state.unwritten);
  uint32_t origin;
  if (state.origin & ~SCC_ORIGIN_FLAGS) {
    origin = origin_of(&copy->source, at, state, 0);
  } else {
    origin = copy->born_at
                 ? scc_advance_origin(copy->born_origin, (ptrdiff_t)(first - copy->born_at))
                 : origin_of(&copy->source, at, state, 0) & ~SCC_ORIGIN_FLAGS;
    copy->born_at = first;
    copy->born_origin = origin;
    origin |= state.origin;
  }
  if ((origin ^ copy->last_origin) >> SCC_ORIGIN_OFFSET_BITS) {
    copy->last_origin = origin;
    copy->last_chained = scc_chain_origin(origin, copy->site);
  }
  return origin ^ copy->last_origin ^ copy->last_chained;
}

// Fills the target's quad at `to`, from the one or two quads of the source that its bytes come from.
INLINE void copy_quad(struct copy *copy, uintptr_t to, struct scc_range target) {
  const uint32_t within = bytes_within(to, target);
  const struct scc_range piece = {scc_max(to, target.low) - copy->distance,
                                  scc_min(to + 4, target.high) - copy->distance};
  uint32_t bits = 0, contents = 0, origin = 0;
  for (uintptr_t from = scc_round_down(piece.low, 4); from < piece.high; from += 4) {
    const struct state state = examine_quad(&copy->source, from, bytes_within(from, piece));
    if (SCC_UNLIKELY(state.changed))
      scc_follow_write(&copy->source, piece.high);
    if (!state.unwritten)
      continue;
    // The quad moves by up to 3 bytes either way.
    const unsigned shift = 32 + 8 * (unsigned)(from + copy->distance - to);
    bits |= (uint32_t)((uint64_t)(*shadow_of(from) & state.unwritten) << shift >> 32);
    contents |= (uint32_t)((uint64_t)*(const quad *)from << shift >> 32);
    origin = origin ? (origin | (state.origin & SCC_IS_EXPOSED)) & (state.origin | ~SCC_IS_WITNESS)
                    : origin_for_copy(copy, from, state);
  }
  if (bits) {
    const struct scc_range whole = {copy->target.start, copy->target.end};
    write_cell(&copy->target, to, nonzero_bytes(bits), contents, origin,
               bytes_within(to, whole) & ~within);
  }
  if (within == UINT32_MAX)
    *shadow_of(to) = bits;
  else
    set_shadow(to, within, bits);
}

void scc_copy_unwritten(uintptr_t to, uintptr_t from, size_t size, const struct scc_frame *site) {
  if (to == from || !scc_has_value_shadow(to))
    return;
  struct copy copy = {.source = scc_find_home(from),
                      .target = scc_find_home(to),
                      .distance = to - from,
                      .site = site};
  const struct scc_range target = {to, to + size}, source = clip(&copy.source, from, size);
  if (!scc_has_value_shadow(from) || source.low != from || source.high != from + size) {
    take_as_written(target);
    return;
  }
  const uintptr_t first = scc_round_down(to, 4), last = scc_round_down(to + size - 1, 4);
  const bool goes_backwards = copy.distance < size;
  for (uintptr_t done = 0; done <= last - first; done += 4)
    copy_quad(&copy, goes_backwards ? last - done : first + done, target);
}
