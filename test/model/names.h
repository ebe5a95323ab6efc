// The runtime's inner functions, under the names that its archives give them.
#pragma redefine_extname scc_look_up __scc_own_look_up
#pragma redefine_extname scc_poison __scc_own_poison
#pragma redefine_extname scc_unpoison __scc_own_unpoison

#include "lookup/lookup.h"

// A model needs the exact answer, however busy the other threads keep the registry.
static inline size_t exactRoom(const void *address) {
  struct scc_place place;
  while (!scc_look_up((uintptr_t)address, &place, SCC_PATIENTLY))
    continue;
  return scc_room_at(&place, (uintptr_t)address);
}
