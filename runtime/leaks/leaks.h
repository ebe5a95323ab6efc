// Finds the heap blocks that nothing points to.
#ifndef SCC_LEAKS_H
#define SCC_LEAKS_H

#include <stdbool.h>
#include <stddef.h>

// Returns whether it reported any.
bool scc_report_leaks(void);

// Lets the block around `p` leak, along with all that it points to.
void scc_excuse_leak(const void *p);

// Memory of the program's own that may hold the only pointer to a block.
void scc_add_leak_root(const void *start, size_t size);
void scc_remove_leak_root(const void *start, size_t size);

#endif
