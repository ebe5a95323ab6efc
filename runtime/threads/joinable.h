// The threads that have yet to be joined or detached. glibc keeps such a thread's result in its control
// block, where the leak check has to look even after the thread has ended.
#ifndef SCC_JOINABLE_H
#define SCC_JOINABLE_H

#include "base/tree.h"

#include <stdbool.h>

// `thread` is a pthread_t, which is the address of that block.
void scc_set_joinable(uintptr_t thread, bool is_joinable);

// A node from each such address. Guarded by the registry's lock.
extern struct scc_node *scc_joinable_threads;

#endif
