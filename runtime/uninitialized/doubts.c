#include "doubts.h"

#include "shared/give_ups.h"

// A false report takes unchecked code that writes this many witness bytes. Over all its writes in a run,
// the chance of that stays below one in a million.
bool scc_is_enough_evidence(size_t bytes) {
  const size_t bits = 21 + (size_t)(63 - __builtin_clzll(scc_values.writes_seen | 1));
  return 8 * bytes > bits;
}

// The entry that has `pc`, or where it would go. Null if there is no room.
static struct scc_doubt *find_doubt(uintptr_t pc) {
  enum { COUNT = sizeof scc_values.doubts / sizeof *scc_values.doubts, TRIES = 16 };
  for (size_t i = pc * 0x9e3779b97f4a7c15 >> 32, last = i + TRIES; i < last; i++)
    if (scc_values.doubts[i % COUNT].pc == pc || !scc_values.doubts[i % COUNT].pc)
      return &scc_values.doubts[i % COUNT];
  return 0;
}

bool scc_is_in_doubt(uintptr_t pc) { return find_doubt(pc) && find_doubt(pc)->pc; }

void scc_note_doubt(uintptr_t pc) {
  if (scc_is_in_doubt(pc))
    return;
  if (find_doubt(pc))
    find_doubt(pc)->pc = pc;
  scc_give_up(SCC_GIVE_UP_VALUE_IN_DOUBT);
}

// One word, so that threads cannot pair one's byte with another's origin.
void scc_note_suspect(uint8_t byte, uint32_t origin) {
  __c11_atomic_store(&scc_values.suspect, (uint64_t)origin << 8 | byte, __ATOMIC_RELAXED);
}

// In a correct program each suspect that is used was written, and matched by a chance of 1 in 255. So there
// are about changes/255 of them, and this bound on their number fails in less than one run in a million.
// Only different bytes count, since a witness repeats itself.
bool scc_has_met_enough_suspects(uintptr_t pc, uint32_t origin) {
  const uint64_t suspect = scc_values.suspect;
  struct scc_doubt *doubt = find_doubt(pc);
  if (suspect >> 8 != origin || !doubt)
    return false;
  const uint8_t byte = (uint8_t)suspect;
  const uint64_t bit = (uint64_t)1 << byte % 64;
  if (!(doubt->bytes[byte / 64] & bit) &&
      !(__c11_atomic_fetch_or(&doubt->bytes[byte / 64], bit, __ATOMIC_RELAXED) & bit))
    doubt->byte_count++;
  return doubt->byte_count >= 6 + scc_values.changes_seen / 32;
}
