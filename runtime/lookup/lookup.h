// The first step of the slow path: what is at this address? Answers from the owners' records, takes
// no lock, and mends the shadow to match, so that the next access passes inline.
#ifndef SCC_LOOKUP_H
#define SCC_LOOKUP_H

#include "objects/reading.h"
#include "place.h"

// False if the registry was being changed all the while. `place` is then right as a rule, but
// nothing has been cached, and no report may rest on it.
bool scc_look_up(uintptr_t address, struct scc_place *place, enum scc_patience patience);

// The innermost object, or kind SCC_NO_OBJECT. For callers that may wait a little.
void scc_describe(uintptr_t address, struct scc_object *object);

// The end of a live object without inner parts that holds `base` and the whole access, if one was
// looked up lately; otherwise 0. This is what makes split granules affordable.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size);

#endif
