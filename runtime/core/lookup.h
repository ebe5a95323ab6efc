// Answers "what is at this address?" from the owners' records, and mends the shadow to match.
#ifndef SCC_LOOKUP_H
#define SCC_LOOKUP_H

#include "object.h"

struct scc_record;

struct scc_place {
  struct scc_object object; // the innermost one whose bytes or gaps hold the address, if any
  struct scc_object outer;  // the outermost one, which may be the same
  uintptr_t poison;         // where the next poisoned byte of `outer` is, or UINTPTR_MAX
};

// False if the registry is busy beneath this signal handler; nothing is known then.
bool scc_survey(uintptr_t address, struct scc_place *place);

// The innermost object, or kind SCC_NO_OBJECT.
void scc_describe(uintptr_t address, struct scc_object *object);

// Whether `address` is in the heap or in a registered object.
bool scc_has_owner(uintptr_t address);

// The outermost record at `address`, mirroring a live slot or local if need be. Null in unknown
// memory. The registry must be locked.
struct scc_record *scc_record_to_nest_in(uintptr_t address);

// The end of a live object without inner parts that holds `base` and the whole access, if one was
// surveyed lately; otherwise 0. Takes no lock, which is what makes split granules affordable.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size);

#endif
