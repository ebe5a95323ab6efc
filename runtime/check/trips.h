// Under verbosity=1, counts the trips through the slow path by reason and by site. A reason that
// repeats is a performance bug.
#ifndef SCC_TRIPS_H
#define SCC_TRIPS_H

#include "base/addresses.h"
#include "base/sys.h"

enum scc_trip_reason {
  SCC_FOR_UNFILLED,
  SCC_FOR_SPLIT,
  SCC_FOR_BIASED_BASE,
  SCC_FOR_DISTANT_ADDRESS,
  SCC_FOR_ESCAPE,
  SCC_FOR_REBASE,
  SCC_FOR_ROOM,
  SCC_TRIP_REASONS
};

enum { SCC_TRIP_SITE_BITS = 12, SCC_TRIP_REASON_BITS = 3 };

struct scc_trips {
  bool are_counted; // first, where entry_stubs.S reads it
  _Atomic uint64_t totals[SCC_TRIP_REASONS];
  // Sites that collide wear each other's counts down, so the busy ones stay.
  struct scc_trip_site {
    uint64_t key; // the site's address, above the reason
    uint64_t count;
  } sites[1 << SCC_TRIP_SITE_BITS];
};

#define scc_trips (*(struct scc_trips *)SCC_TRIPS_ADDRESS)

void scc_add_trip(enum scc_trip_reason reason, uintptr_t site);

static inline void scc_count_trip(enum scc_trip_reason reason, uintptr_t site) {
  if (SCC_UNLIKELY(scc_trips.are_counted))
    scc_add_trip(reason, site);
}

// Why the comparison for an access from `base` has failed.
enum scc_trip_reason scc_reason_for(uintptr_t base, unsigned use);

#endif
