// Which bytes have been written, for the rest of the runtime. Call nothing here unless scc_tracks_values.
#ifndef SCC_VALUES_H
#define SCC_VALUES_H

#include "shared/access.h"
#include "shared/control.h"

static inline bool scc_tracks_values(void) { return SCC_UNLIKELY(scc_control.tracks_values); }

static inline uint8_t *scc_value_shadow(uintptr_t address) {
  return (uint8_t *)((address ^ SCC_VALUE_SHADOW_MASK) + SCC_VALUE_SHADOW_OFFSET);
}

// How many bytes from `p` on are known to be written. The next one needs a closer look.
size_t scc_count_written(const void *p, size_t size);
static inline bool scc_are_written(const void *p, size_t size) {
  return scc_count_written(p, size) == size;
}

void scc_note_written(const void *p, size_t size);

// Gives the bytes at `to` the state of those at `from`. Call it before they are copied. They may overlap.
void scc_copy_values(void *to, const void *from, size_t size);

// Reports the first of these bytes that is sure to be unwritten, and then returns true. The site depends
// on all of them. SCC_IS_SAVED allows what looks like a struct's padding, unless an option says not to.
bool scc_use_bytes(const struct scc_site *site, const void *p, size_t size,
                   enum scc_purpose purpose);

// Says that unchecked code has been running, and may have written anything.
static inline void scc_note_library_ran(void) { ++*(_Atomic uint32_t *)SCC_OUTSIDE_CLOCK_ADDRESS; }

// The same, but it writes only the object around `p`.
void scc_expose(const void *p);

// Another process, or a second mapping, may write these at any time.
void scc_note_shared_pages(struct scc_range pages);

// For pages that are mapped or unmapped, and for a block that ends.
void scc_forget_values(struct scc_range range);
void scc_forget_block_values(const struct scc_object *block);

// For realloc, once the first `old->size` bytes of `block` have the contents of `old`.
void scc_move_values(const struct scc_object *old, uintptr_t block, size_t size);

#endif
