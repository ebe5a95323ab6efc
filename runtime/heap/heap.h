// The heap as the rest of the executable's runtime sees it.
#ifndef SCC_HEAP_H
#define SCC_HEAP_H

#include "core/object.h"

// Whether the process's malloc is ours.
bool scc_heap_is_in_use(void);

// Holds back every other thread's malloc and free at their next lock. Blocks may still come from
// and go to thread caches, so stop the threads as well for an exact picture.
void scc_heap_freeze(void);
void scc_heap_thaw(void);

// Visits every live block. The heap must be frozen.
void scc_heap_for_each(void (*visit)(const struct scc_object *block, void *context), void *context);

// Finds the block, live or freed, whose bytes or gap hold `address`. The heap must not be frozen.
bool scc_heap_find(uintptr_t address, struct scc_object *block);

// Called, if set, after each allocation and before each free.
extern void (*scc_malloc_hook)(const volatile void *p, size_t size);
extern void (*scc_free_hook)(const volatile void *p);

#endif
