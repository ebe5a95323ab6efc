// Bytes that the program itself declares off limits, through ASan's interface.
#ifndef SCC_POISON_H
#define SCC_POISON_H

#include <stddef.h>
#include <stdint.h>

// Exact to the byte. Poison ends with the object around it.
void scc_poison(uintptr_t start, size_t size);
void scc_unpoison(uintptr_t start, size_t size);

#endif
