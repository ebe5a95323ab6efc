// What happens when a pointer leaves the code that knows its base, and may have left its object.
#ifndef SCC_ESCAPES_H
#define SCC_ESCAPES_H

#include "shared/access.h"
#include "shared/object.h"

void scc_judge_escape(const struct scc_access *escape);

// For a pointer from an object that only the compiler knows.
void scc_judge_escape_from(const struct scc_object *bound, uintptr_t pointer);

// The distance between two pointers is about to carry a third from one's object to the other's.
void scc_judge_rebase(uintptr_t to, uintptr_t from);

#endif
