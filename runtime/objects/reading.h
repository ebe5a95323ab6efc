// Reading the registry without its lock.
//
// Records are recycled but never unmapped, so a reader cannot fault. It may see a change half made,
// though, and so asks afterwards whether any writer has been at work:
//
//   struct scc_reading reading = scc_begin_reading();
//   do
//     copy = *scc_outermost_record(address);
//   while (!scc_is_stable(&reading) && scc_read_again(&reading, SCC_BRIEFLY));
#ifndef SCC_READING_H
#define SCC_READING_H

#include "shared/control.h"

#include <stdatomic.h>

struct scc_reading {
  uint64_t changes;
  unsigned tries;
};

static inline struct scc_reading scc_begin_reading(void) {
  return (struct scc_reading){scc_control.registry.changes, 0};
}

// Whether all that has been read since the reading began, or began again, is still true.
static inline bool scc_is_stable(const struct scc_reading *reading) {
  atomic_thread_fence(memory_order_acquire);
  return !scc_unforked.registry.holder && scc_control.registry.changes == reading->changes;
}

enum scc_patience {
  SCC_BRIEFLY,  // spins for as long as a running writer takes
  SCC_PATIENTLY // also sleeps until a preempted one is back: only for an access that looks wrong
};

// Begins the reading again, or returns false if no stable one is to be had. The writer may be parked
// by a signal, waiting for the very thread that reads.
bool scc_read_again(struct scc_reading *reading, enum scc_patience patience);

#endif
