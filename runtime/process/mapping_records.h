// Keeps the registry in step with the program's mappings. An anonymous mapping whose address the
// kernel chose is an object. Any other memory is unknown, unless it is placed in or against one.
//
// Each function takes the registry's lock, and no system call is made under it. So pages are
// withdrawn before the call that unmaps them: afterwards, another thread may already have them.
#ifndef SCC_MAPPING_RECORDS_H
#define SCC_MAPPING_RECORDS_H

#include "base/sys.h"
#include "shared/object.h"

static inline struct scc_range scc_pages_of(uintptr_t start, size_t size) {
  return (struct scc_range){start, start + scc_round_up(size, SCC_PAGE)};
}

size_t scc_mapping_count(void);

// The kernel has chosen these pages. `mapping` is the object in them, or null.
void scc_note_fresh_pages(struct scc_range pages, const struct scc_object *mapping);

// The program has chosen these pages, so it may mean them and their neighbours to be one object.
void scc_note_placed_pages(struct scc_range pages);

// A copy of the mapping that holds the page. It may be no object.
struct scc_object scc_mapping_at(uintptr_t page);

// Forgets pages that are about to be unmapped. The range may be empty.
void scc_withdraw_pages(struct scc_range pages);

// After a call that left `pages` of `mapping` in place, though some were withdrawn: they now reach to
// `end`, and are one object again with the rest of the mapping that they touch.
void scc_restore_pages(const struct scc_object *mapping, struct scc_range pages, uintptr_t end);

// shmdt is told only where a segment starts. The second gives an empty range for no segment.
void scc_remember_segment(struct scc_range pages);
struct scc_range scc_take_segment(uintptr_t start);

#endif
