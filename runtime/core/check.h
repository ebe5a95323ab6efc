// The slow path, for checks that the runtime makes on behalf of a library call.
#ifndef SCC_CHECK_H
#define SCC_CHECK_H

#include "frame.h"
#include "shadow.h"

struct scc_site {
  struct scc_frame frame; // of the checked code
  const char *function;   // the library function that it calls, or null
};

// Applies the four rules and reports a violation. `use` is SCC_READ, SCC_WRITE and so on. It may
// run after a library has overrun the object, since no record lies in the way of an overflow.
// Returns the end that it settled on. Leaves errno alone.
int64_t scc_judge(const struct scc_site *site, uintptr_t base, uintptr_t address, size_t size,
                  unsigned use);

// How many bytes from `address` on the shadow vouches for. 0 may only mean that it cannot tell.
static inline size_t scc_quick_room(const void *base, const void *address) {
  int64_t end = scc_entry((uintptr_t)base);
  if ((uintptr_t)address < (uintptr_t)base && scc_entry((uintptr_t)address) != end)
    return 0;
  return (int64_t)address >= 0 && (int64_t)address < end ? (size_t)(end - (int64_t)address) : 0;
}

// How many bytes from `address` on lie in one live object, whatever the base. Huge in unknown
// memory, and 0 in a gap or a dead object. Never reports.
size_t scc_room(const void *address);

static inline void scc_check(const struct scc_site *site, const void *base, const void *address,
                             size_t size, unsigned use) {
  if (SCC_UNLIKELY(size > scc_quick_room(base, address)))
    scc_judge(site, (uintptr_t)base, (uintptr_t)address, size, use);
}

// Records `site` as the place where the heap block at `p` was allocated. For blocks from libc
// functions such as strdup, which keep no frame pointer and so hide their caller.
void scc_claim_allocation(const struct scc_site *site, const void *p);

#endif
