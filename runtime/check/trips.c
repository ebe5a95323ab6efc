#include "trips.h"

#include "shared/shadow.h"

void scc_add_trip(enum scc_trip_reason reason, uintptr_t site) {
  scc_trips.totals[reason]++;
  uint64_t key = site << SCC_TRIP_REASON_BITS | reason;
  struct scc_trip_site *slot =
      &scc_trips.sites[key * 0x9e3779b97f4a7c15 >> (64 - SCC_TRIP_SITE_BITS)];
  if (!slot->count)
    slot->key = key;
  slot->count += slot->key == key ? 1 : (uint64_t)-1;
}

enum scc_trip_reason scc_reason_for(uintptr_t base, unsigned use) {
  int64_t entry = scc_entry(base);
  if (use >= SCC_ESCAPE && use < SCC_IN_BULK)
    return SCC_FOR_ESCAPE;
  if (entry == SCC_UNFILLED)
    return SCC_FOR_UNFILLED;
  if (entry == SCC_SPLIT)
    return SCC_FOR_SPLIT;
  return entry <= (int64_t)base ? SCC_FOR_BIASED_BASE : SCC_FOR_DISTANT_ADDRESS;
}
