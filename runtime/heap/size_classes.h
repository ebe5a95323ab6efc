// The sizes of slots. A request is padded with its gap, and rounded up to the next class:
//
//   malloc(10)     needs 32 bytes, and gets a slot of 32
//   malloc(1000)   needs 1152, and gets 1280 + 64
//
// Classes are a granule apart up to 512 bytes. Above that there are four to each doubling: 640, 768,
// 896, 1024, 1280 and so on. With such round sizes, the same field of many blocks would compete for a
// few cache sets, so those slots are one cache line longer. That spoils their alignment, so aligned
// requests have a second series without the extra line.
#ifndef SCC_SIZE_CLASSES_H
#define SCC_SIZE_CLASSES_H

#include <scc/abi.h>
#include <stdbool.h>

enum {
  SCC_LARGEST_SLOT = 256 << 10,
  SCC_LINEAR_CLASSES = 16,
  SCC_COARSE_CLASSES = 4 * 9,
  SCC_STAGGER = 64,
  SCC_FIRST_ALIGNED_CLASS = SCC_LINEAR_CLASSES + SCC_COARSE_CLASSES,
  SCC_SIZE_CLASSES = SCC_FIRST_ALIGNED_CLASS + SCC_COARSE_CLASSES,
  SCC_MOST_SLACK = UINT16_MAX, // by which a slot may be larger than its block
};

static inline bool scc_fits_slot(size_t size) { return size <= SCC_LARGEST_SLOT - SCC_MAX_GAP; }

static inline unsigned scc_size_class(size_t padded_size) {
  if (padded_size <= (size_t)SCC_LINEAR_CLASSES * SCC_GRANULE)
    return (unsigned)(padded_size / SCC_GRANULE) - 1;
  unsigned magnitude = 63 - (unsigned)__builtin_clzl(padded_size - 1);
  return SCC_LINEAR_CLASSES + 4 * (magnitude - 9) + ((padded_size - 1) >> (magnitude - 2) & 3);
}

static inline size_t scc_slot_size(unsigned size_class) {
  if (size_class < SCC_LINEAR_CLASSES)
    return (size_t)(size_class + 1) * SCC_GRANULE;
  unsigned step = (size_class - SCC_LINEAR_CLASSES) % SCC_COARSE_CLASSES;
  return ((size_t)(5 + step % 4) << (7 + step / 4)) +
         (size_class < SCC_FIRST_ALIGNED_CLASS ? SCC_STAGGER : 0);
}

// Each slot of a class is aligned to this.
static inline size_t scc_slot_alignment(unsigned size_class) {
  size_t size = scc_slot_size(size_class);
  return size & -size;
}

// SCC_SIZE_CLASSES if no slot suits the block, which is then a large one.
static inline unsigned scc_aligned_size_class(size_t size, size_t alignment) {
  if (!scc_fits_slot(size) || alignment > SCC_LARGEST_SLOT)
    return SCC_SIZE_CLASSES;
  unsigned size_class = scc_size_class(scc_padded_size(size));
  while (scc_slot_alignment(size_class) < alignment) {
    bool is_staggered = size_class >= SCC_LINEAR_CLASSES && size_class < SCC_FIRST_ALIGNED_CLASS;
    size_class += is_staggered ? SCC_COARSE_CLASSES : 1;
  }
  return scc_slot_size(size_class) - size <= SCC_MOST_SLACK ? size_class : SCC_SIZE_CLASSES;
}

#endif
