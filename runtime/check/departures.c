#include "departures.h"

#include "shared/control.h"
#include "shared/metadata.h"

enum { MOST_DEPARTURES = 16 };

struct scc_departures {
  _Atomic size_t count;
  struct departure {
    uintptr_t pointer;
    struct scc_object origin;
  } ring[MOST_DEPARTURES];
};

void scc_note_departure(uintptr_t pointer, const struct scc_object *origin) {
  struct scc_departures *all =
      scc_allocate_once((void **)&scc_control.registry.departures, sizeof *all);
  if (pointer >= SCC_PAGE) // A null pointer says more for itself.
    all->ring[all->count++ % MOST_DEPARTURES] = (struct departure){pointer, *origin};
}

bool scc_find_departure(uintptr_t address, struct scc_object *origin) {
  const struct scc_departures *all = scc_control.registry.departures;
  for (size_t age = 1; all && age <= scc_min(all->count, MOST_DEPARTURES); age++) {
    const struct departure *each = &all->ring[(all->count - age) % MOST_DEPARTURES];
    if (address - each->pointer < SCC_PAGE && !scc_contains(&each->origin, address)) {
      *origin = each->origin;
      return true;
    }
  }
  return false;
}
