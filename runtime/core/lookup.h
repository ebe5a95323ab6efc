// Answers "what is at this address?" from the owners' records.
#ifndef SCC_LOOKUP_H
#define SCC_LOOKUP_H

#include "object.h"

// The innermost object whose bytes or gap hold `address`; kind SCC_NO_OBJECT if there is none.
void scc_describe(uintptr_t address, struct scc_object *object);

#endif
