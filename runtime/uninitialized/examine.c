#include "examine.h"

#include "doubts.h"
#include "quads.h"

typedef uint64_t word __attribute__((may_alias));

static bool is_as_born(const struct scc_home *home, uintptr_t at) {
  return at + 8 <= home->end && *(const word *)scc_value_shadow(at) == UINT64_MAX &&
         !scc_is_current(scc_cell_at(at), home) && !scc_is_current(scc_cell_at(at + 4), home);
}

// As a rule, unchecked code has written a whole stretch. Bytes that equal
// their witness between changed ones do so by chance, and later loads should not find them in doubt.
void scc_follow_write(const struct scc_home *home, uintptr_t address) {
  scc_values.writes_seen++;
  const uint64_t witness = home->salt == SCC_ZERO_SALT ? 0 : home->salt;
  uintptr_t at = scc_round_up(address, 8), last = 0;
  for (; home->salt && is_as_born(home, at) && *(const word *)at != witness; at += 8)
    last = at;
  if (!last)
    return;
  const uintptr_t end = last + 8 - (uintptr_t)__builtin_clzll(*(const word *)last ^ witness) / 8;
  take_as_written((struct scc_range){address, end});
}

static void give_benefit_of_doubt(const struct scc_home *home, struct scc_range range) {
  // Each word of a library's zeros would come here in turn.
  if (home->salt == SCC_ZERO_SALT)
    range.high = scc_min(scc_round_up(range.high, SCC_PAGE), home->end);
  take_as_written(range);
}

uint32_t scc_examine(uintptr_t address, size_t size, size_t facts, const char *member,
                     uintptr_t pc) {
  if (!scc_has_value_shadow(address))
    return 0;
  const struct scc_home home = scc_find_home(address);
  const struct scc_range range = clip(&home, address, size);
  uint32_t origin = 0, all_flags = SCC_ORIGIN_FLAGS, any_flags = 0, changed = 0;
  size_t evidence = 0;
  bool is_mixed = false;
  for (uintptr_t at = scc_round_down(range.low, 4); at < range.high && range.low < range.high;
       at += 4) {
    const struct state state = examine_quad(&home, at, bytes_within(at, range));
    changed |= state.changed;
    if (!state.unwritten)
      continue;
    all_flags &= state.origin;
    any_flags |= state.origin;
    if (state.origin & SCC_IS_WITNESS)
      evidence += count_bytes(state.unwritten & ~nonzero_bytes(~*shadow_of(at)));
    if (!origin)
      origin = origin_of(&home, at, state, member);
    else if (state.origin & ~SCC_ORIGIN_FLAGS)
      is_mixed |= !scc_is_same_maker(origin, state.origin);
  }
  if (SCC_UNLIKELY(changed))
    scc_follow_write(&home, range.high);
  if (!origin)
    return 0;
  origin = is_mixed && !scc_origin_tracking() ? SCC_UNKNOWN_ORIGIN : origin & ~SCC_ORIGIN_FLAGS;
  origin |=
      (all_flags & SCC_IS_WITNESS) | (any_flags & SCC_IS_EXPOSED) | (changed ? SCC_IS_EXPOSED : 0);
  if (facts & SCC_IS_USED_WHOLE && scc_is_enough_evidence(evidence))
    return origin | SCC_IS_PROVEN;
  if (!(origin & SCC_IS_EXPOSED) || facts & SCC_IS_COPIED)
    return origin;
  if (facts & SCC_IS_USED_WHOLE && !changed && evidence == size) {
    scc_note_suspect(*(const uint8_t *)address, origin);
    return origin;
  }
  if (!changed)
    scc_note_doubt(pc);
  give_benefit_of_doubt(&home, range);
  return 0;
}
