// Counts the checks that are dropped, by the reasons in <scc/give_ups.def>.
#ifndef SCC_GIVE_UPS_H
#define SCC_GIVE_UPS_H

#include "control.h"

static inline void scc_give_up(enum scc_give_up reason) {
  // Hot loops come here, so this takes no bus lock. Racing threads may lose a count, but never all.
  uint64_t *count = &scc_control.give_ups[reason];
  __atomic_store_n(count, __atomic_load_n(count, __ATOMIC_RELAXED) + 1, __ATOMIC_RELAXED);
}

#endif
