// Finds the heap blocks that nothing points to, and reports them as LeakSanitizer does.
#ifndef SCC_LEAKS_H
#define SCC_LEAKS_H

#include <stdbool.h>
#include <stddef.h>

// A check that the program goes on from. Returns whether it reported any leak.
bool scc_report_leaks(void);

// The check that is made once: when the program asks, or else at exit. Ends the process if there are
// leaks and they are fatal.
void scc_check_leaks_finally(void);
void scc_check_leaks_at_exit(void);

// Lets the block around `p` leak, along with all that it points to.
void scc_excuse_leak(const void *p);

// Memory of the program's own that may hold the only pointer to a block.
void scc_add_leak_root(const void *start, size_t size);
void scc_remove_leak_root(const void *start, size_t size);

#endif
