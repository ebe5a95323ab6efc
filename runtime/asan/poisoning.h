// Changes an object's poison (objects/poison.h). A container does that for every element that it adds
// or moves, so as a rule it takes no lock, and leaves the shadow ready for the next access.
#ifndef SCC_POISONING_H
#define SCC_POISONING_H

#include <stddef.h>
#include <stdint.h>

void scc_poison(uintptr_t start, size_t size);
void scc_unpoison(uintptr_t start, size_t size);

#endif
