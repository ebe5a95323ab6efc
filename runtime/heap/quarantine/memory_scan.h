// Reads all the memory in which the program may keep a pointer, while its other threads run on.
//
// The kernel's list of mappings says where that is, so globals, stacks, thread-locals, large blocks and the
// program's own mappings need no lock and no code of their own. The kernel does the reading too, since a
// thread may unmap or protect a page at any moment.
#ifndef SCC_MEMORY_SCAN_H
#define SCC_MEMORY_SCAN_H

#include "base/sys.h"

// `words` are, or are a copy of, those at `address`.
typedef void scc_word_visitor(const uintptr_t *words, size_t count, uintptr_t address);

enum scc_scan_result { SCC_SCANNED, SCC_SCAN_TOO_LONG, SCC_SCAN_DENIED };

// Stops once it has done more work than `budget`. That is counted in bytes read, with an allowance for the
// rest, and is left in `*work`. Wants the heap's lock held.
enum scc_scan_result scc_scan_memory(scc_word_visitor *visit, size_t budget, size_t *work);

#endif
