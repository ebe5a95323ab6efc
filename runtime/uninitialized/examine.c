#include "examine.h"

#include "quads.h"
#include "shared/give_ups.h"

typedef uint64_t word __attribute__((may_alias));

static bool is_as_born(const struct scc_home *home, uintptr_t at, uint32_t now) {
  return at + 8 <= home->end && *(const word *)scc_value_shadow(at) == UINT64_MAX &&
         !scc_is_current(scc_cell_at(at), home, now) &&
         !scc_is_current(scc_cell_at(at + 4), home, now);
}

// As a rule it has written a whole stretch. Bytes that equal
// their witness between changed ones do so by chance, and later loads should not find them in doubt.
void scc_follow_write(const struct scc_home *home, uintptr_t address, uint32_t now) {
  scc_values.writes_seen++;
  const uint64_t witness = home->salt == SCC_ZERO_SALT ? 0 : home->salt;
  uintptr_t at = scc_round_up(address, 8), last = 0;
  for (; home->salt && is_as_born(home, at, now) && *(const word *)at != witness; at += 8)
    last = at;
  if (!last)
    return;
  const uintptr_t end = last + 8 - (uintptr_t)__builtin_clzll(*(const word *)last ^ witness) / 8;
  take_as_written((struct scc_range){address, end});
}

// A false report takes unchecked code that writes this many witness bytes. Over all its writes in a run,
// the chance of that stays below one in a million.
static bool is_enough_evidence(size_t bytes) {
  const size_t bits = 21 + (size_t)(63 - __builtin_clzll(scc_values.writes_seen | 1));
  return 8 * bytes > bits;
}

// The slot that has `pc`, or where it would go. Null if there is no room.
static _Atomic uintptr_t *find_doubt(uintptr_t pc) {
  enum { COUNT = sizeof scc_values.doubts / sizeof *scc_values.doubts, TRIES = 16 };
  for (size_t i = pc * 0x9e3779b97f4a7c15 >> 32, last = i + TRIES; i < last; i++)
    if (scc_values.doubts[i % COUNT] == pc || !scc_values.doubts[i % COUNT])
      return &scc_values.doubts[i % COUNT];
  return 0;
}

bool scc_is_in_doubt(uintptr_t pc) { return find_doubt(pc) && *find_doubt(pc); }

void scc_note_doubt(uintptr_t pc) {
  if (scc_is_in_doubt(pc))
    return;
  if (find_doubt(pc))
    *find_doubt(pc) = pc;
  scc_give_up(SCC_GIVE_UP_VALUE_IN_DOUBT);
}

static void give_benefit_of_doubt(const struct scc_home *home, struct scc_range range) {
  // Each word of a library's zeros would come here in turn.
  if (home->salt == SCC_ZERO_SALT)
    range.high = scc_min(scc_round_up(range.high, SCC_PAGE), home->end);
  take_as_written(range);
}

uint32_t scc_examine(uintptr_t address, size_t size, size_t facts, const char *member,
                     uintptr_t pc) {
  if (!has_value_shadow(address))
    return 0;
  const struct scc_home home = scc_find_home(address);
  const struct scc_range range = clip(&home, address, size);
  const uint32_t now = scc_values.clock;
  uint32_t origin = 0, all_flags = SCC_ORIGIN_FLAGS, any_flags = 0, changed = 0;
  size_t evidence = 0;
  bool is_mixed = false;
  for (uintptr_t at = scc_round_down(range.low, 4); at < range.high && range.low < range.high;
       at += 4) {
    const struct state state = examine_quad(&home, at, bytes_within(at, range), now);
    changed |= state.changed;
    if (!state.unwritten)
      continue;
    all_flags &= state.origin;
    any_flags |= state.origin;
    if (state.origin & SCC_IS_WITNESS)
      evidence +=
          (state.unwritten & ~nonzero_bytes(~*shadow_of(at)) & 0x01010101) * 0x01010101 >> 24;
    if (!origin)
      origin = origin_of(&home, at, state, member);
    else if (state.origin & ~SCC_ORIGIN_FLAGS)
      is_mixed |= !scc_is_same_maker(origin, state.origin);
  }
  if (SCC_UNLIKELY(changed))
    scc_follow_write(&home, range.high, now);
  if (!origin)
    return 0;
  origin = is_mixed && !scc_origin_tracking() ? SCC_UNKNOWN_ORIGIN : origin & ~SCC_ORIGIN_FLAGS;
  origin |=
      (all_flags & SCC_IS_WITNESS) | (any_flags & SCC_IS_EXPOSED) | (changed ? SCC_IS_EXPOSED : 0);
  if (facts & SCC_IS_USED_WHOLE && is_enough_evidence(evidence))
    return origin | SCC_IS_PROVEN;
  if (!(origin & SCC_IS_EXPOSED) || facts & SCC_IS_COPIED)
    return origin;
  if (!changed)
    scc_note_doubt(pc);
  give_benefit_of_doubt(&home, range);
  return 0;
}
