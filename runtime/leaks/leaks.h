// Finds the heap blocks that nothing points to, and reports them as LeakSanitizer does.
#ifndef SCC_LEAKS_H
#define SCC_LEAKS_H

#include "base/frame.h"

#include <stdbool.h>
#include <stddef.h>

// Each check takes the innermost frame that counts. Any below it may hold what dead frames left.

// A check that the program goes on from. Returns whether it reported any leak.
bool scc_report_leaks(const struct scc_frame *site);

// The check that is made once: when the program asks, or else from a handler of exit. Ends the process
// if there are leaks, or if it cannot tell.
void scc_check_leaks_finally(const struct scc_frame *site);
void scc_check_leaks_at_exit(const struct scc_frame *site);

// Lets the block around `p` leak, along with all that it points to.
void scc_excuse_leak(const void *p);

// Memory of the program's own that may hold the only pointer to a block.
void scc_add_leak_root(const void *start, size_t size);
void scc_remove_leak_root(const void *start, size_t size);

#endif
