// What lies at one address, as a copy that stays valid whatever other threads do next.
#ifndef SCC_PLACE_H
#define SCC_PLACE_H

#include "shared/object.h"

#include <scc/abi.h>

struct scc_place {
  struct scc_object object; // the innermost one whose bytes or gaps hold the address, if any
  struct scc_object outer;  // the outermost one, which may be the same
  uintptr_t poison;         // where the next poisoned byte of `outer` is, or UINTPTR_MAX
};

static inline bool scc_is_in_live_object(const struct scc_place *place, uintptr_t address) {
  return scc_is_live(&place->object) && scc_contains(&place->object, address);
}

// Where the bytes of `object` end that an access at `place` may touch.
static inline uintptr_t scc_limit_of(const struct scc_object *object,
                                     const struct scc_place *place) {
  return scc_end_of(object) < place->poison ? scc_end_of(object) : place->poison;
}

// How many bytes from `address` on lie in one live object: 0 in a gap or a dead object, and huge in
// unknown memory.
static inline size_t scc_room_at(const struct scc_place *place, uintptr_t address) {
  if (place->object.kind == SCC_NO_OBJECT)
    return SCC_ADDRESS_LIMIT;
  return scc_is_in_live_object(place, address) ? scc_limit_of(&place->object, place) - address : 0;
}

#endif
