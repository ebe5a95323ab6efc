// Finds out what is wrong with a call of the allocator, if anything, and reports it.
#ifndef SCC_MISUSE_H
#define SCC_MISUSE_H

#include "heap.h"
#include "report/report.h"

// Returns true, with the block, if there is a live one at `p` to be freed.
bool scc_vet_free(void *p, struct scc_release release, const struct scc_frame *site,
                  struct scc_object *block);

// The size of the live block at `p`, or 0.
size_t scc_vet_usable_size(void *p, const struct scc_frame *site);

size_t scc_largest_allocation(void);

// These return null, after a report if the options do not let an allocation fail.
void *scc_fail_allocation(size_t size, const struct scc_frame *site);
// `error` is SCC_SIZE_OVERFLOW or SCC_BAD_ALIGNMENT, and `other` the count or the alignment.
void *scc_reject_allocation(enum scc_error error, const char *function, size_t size, size_t other,
                            const struct scc_frame *site);

#endif
