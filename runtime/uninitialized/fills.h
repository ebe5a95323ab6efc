// Makes memory unwritten.
#ifndef SCC_FILLS_H
#define SCC_FILLS_H

#include "witness.h"

typedef uint64_t scc_chunk __attribute__((vector_size(16), aligned(1), may_alias));

// Fills [from, end) of an object that ends at `end` with its witness, and sets the shadow. The last chunk runs
// into the gap, which is at least as long, so the birth is written afterwards. Not for the slow path.
static inline void scc_fill_unwritten(uintptr_t from, uintptr_t end, uint64_t salt) {
  const uint64_t witness = __builtin_rotateright64(salt, 8 * (from % 8));
  uint8_t *shadow = scc_value_shadow(from);
#pragma clang loop unroll(disable)
  for (size_t done = 0; done < end - from; done += sizeof(scc_chunk)) {
    *(scc_chunk *)(from + done) = (scc_chunk){witness, witness};
    *(scc_chunk *)(shadow + done) = (scc_chunk){UINT64_MAX, UINT64_MAX};
  }
}

// For a block that is too large for that: its pages are to stay out of memory until they are used.
enum { SCC_LARGEST_FILL = 4 << 20 };
void scc_set_shadow_lazily(struct scc_range range);

// Leaves the bytes as they are. The first has this origin.
void scc_make_unwritten(uintptr_t start, size_t size, uint32_t origin);

#endif
