#include "reading.h"

enum { SPINS = 200, BRIEF_TRIES = 8, NAPS = 2000, NAP_NANOSECONDS = 200000 };

static bool is_still_writing(uint64_t changes) {
  return scc_unforked.registry.holder && scc_control.registry.changes == changes;
}

// A writer that has outlasted one reader's patience is not waited for again.
static bool outwait_writer(enum scc_patience patience) {
  uint64_t changes = scc_control.registry.changes;
  _Atomic uint64_t *given_up_at = &scc_control.registry.given_up_at[patience];
  if (*given_up_at == changes + 1 || scc_holds_lock(&scc_unforked.registry))
    return !is_still_writing(changes);
  for (int i = 0; i < SPINS && is_still_writing(changes); i++)
    __builtin_ia32_pause();
  for (int i = 0; patience == SCC_PATIENTLY && i < NAPS && is_still_writing(changes); i++)
    scc_nap(&scc_control.registry.changes, (uint32_t)changes, NAP_NANOSECONDS);
  if (!is_still_writing(changes))
    return true;
  *given_up_at = changes + 1;
  return false;
}

bool scc_read_again(struct scc_reading *reading, enum scc_patience patience) {
  if ((patience == SCC_BRIEFLY && ++reading->tries == BRIEF_TRIES) || !outwait_writer(patience))
    return false;
  reading->changes = scc_control.registry.changes;
  return true;
}
