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

#endif
