// The second step of the slow path: is this access an error? A pure function of its arguments.
//
//   1. The bytes are neither inside one live object nor in unknown memory: error.
//   2. The base is in that same object, or in no live object: allowed.
//   3. The target is marked: allowed.
//   4. Otherwise the access has jumped: error.
#ifndef SCC_DECIDE_H
#define SCC_DECIDE_H

#include "lookup/place.h"
#include "report/report.h"
#include "shared/access.h"

// All that a verdict rests on.
struct scc_evidence {
  struct scc_place origin; // at the base
  struct scc_place target; // at the address
  // What lies just before the base. Only needed where scc_steps_back_from_start holds.
  struct scc_object predecessor;
  // Whether the last byte is in a live object. Only needed for SCC_VECTOR_READ.
  bool ends_in_live_object;
  bool unknown_is_marked;
  bool detect_jumps;
};

static inline bool scc_steps_back_from_start(const struct scc_access *access,
                                             const struct scc_object *origin) {
  return access->base == origin->start && access->address < access->base;
}

// Returns true for an error, and then says in `report` what kind it is and which objects it is about.
bool scc_find_error(const struct scc_access *access, const struct scc_evidence *evidence,
                    struct scc_report *report);

// Rule 3 for a base in a member or a thread-local, whose size only the compiler knows. A mark on the
// object around the base excuses nothing.
bool scc_reaches_other_marked_object(const struct scc_access *access,
                                     const struct scc_evidence *evidence);

#endif
