// Small blocks live in slabs. A slab is 1 MiB, cut into slots of one size class:
//
//   | margin | slot 0: block, gap | slot 1: block, gap | ... | tail |
//
// Nothing about a block is stored next to it, where an overflow by unchecked code could reach. A
// slab's header is in one dense array, and its bitmaps and a record per slot are in another area. An
// address leads to all three by arithmetic alone.
//
// A slab starts small. Only its first slots are open, and more are opened, doubling, when no slab of the
// class has freed ones to offer. So a thread that keeps little alive keeps little resident.
//
// An open slot is available (to the thread that owns the slab), then live, then freed and in quarantine,
// then released. It becomes available again when a thread next adopts the slab. Under an unlimited
// quarantine it is retired instead, and its pages go back to the system.
#ifndef SCC_SLAB_H
#define SCC_SLAB_H

#include "shared/control.h"
#include "shared/shadow.h"
#include "size_classes.h"

enum {
  SCC_SLAB_SHIFT = 20,
  SCC_SLAB_SIZE = 1 << SCC_SLAB_SHIFT,
  SCC_MOST_SLOTS = SCC_SLAB_SIZE / SCC_GRANULE,
  SCC_BITMAP_WORDS = SCC_MOST_SLOTS / 64,
};

// A slot's status: one of these, plus the enum scc_allocator of its block.
enum { SCC_SLOT_VACANT = 0, SCC_SLOT_LIVE = 4, SCC_SLOT_FREED = 8, SCC_SLOT_ALLOCATOR = 3 };
// Its flags. Above them is the logarithm of the extended alignment that operator new was given, or 0.
enum { SCC_SLOT_MARKED = 1, SCC_SLOT_NESTS = 2, SCC_SLOT_MAY_LEAK = 4, SCC_SLOT_FLAG_BITS = 3 };

struct scc_slot {
  scc_stack_id allocated_at; // the stack that freed it is in its shadow
  uint16_t slack;            // the slot's size less the block's
  uint8_t status;
  uint8_t flags;
};

struct scc_slab_records {
  uint64_t available[SCC_BITMAP_WORDS];    // belongs to the thread that owns the slab
  uint64_t released[SCC_BITMAP_WORDS];     // out of quarantine since; under the heap's lock
  uint64_t unreferenced[SCC_BITMAP_WORDS]; // clear, except during a sweep
  struct scc_slot slots[SCC_MOST_SLOTS];
};

struct scc_slab {
  // Fixed while the slab holds any block.
  _Alignas(64) uintptr_t first_slot;
  uint64_t reciprocal; // turns the division by slot_size into a multiplication
  uint32_t slot_size, slot_count;
  uint8_t size_class;
  bool recycled; // its memory may not be zero
  // Under the heap's lock.
  bool owned;
  struct scc_slab **list; // that it waits in, if any
  uint32_t open_count, released_count;
  uint32_t retired_count, next_trim, trimmed_end; // under an unlimited quarantine
  struct scc_slab *next, **back_link;
};

#define SCC_SLABS ((struct scc_slab *)SCC_SLAB_HEADERS_ADDRESS)
#define SCC_SLAB_RECORDS_SPACING ((uintptr_t)SCC_SLAB_SIZE / 2)

static inline size_t scc_slab_number(uintptr_t address) {
  return (address - SCC_SLABS_ADDRESS) >> SCC_SLAB_SHIFT;
}

// Staggered, so that the first records of all slabs do not compete for one cache set.
static inline struct scc_slab_records *scc_slab_records(size_t number) {
  return (struct scc_slab_records *)(SCC_SLAB_RECORDS_ADDRESS + number * SCC_SLAB_RECORDS_SPACING +
                                     number % 32 * SCC_PAGE);
}

static inline struct scc_slab_records *scc_records_of(const struct scc_slab *slab) {
  return scc_slab_records((size_t)(slab - SCC_SLABS));
}

enum { SCC_RECIPROCAL_SHIFT = 40 };

// At least slot_count if `address` is in no slot.
static inline size_t scc_slot_index(const struct scc_slab *slab, uintptr_t address) {
  uint32_t offset = (uint32_t)(address - slab->first_slot);
  return offset >= SCC_SLAB_SIZE ? SCC_MOST_SLOTS
                                 : offset * slab->reciprocal >> SCC_RECIPROCAL_SHIFT;
}

// Guards the lists of slabs, the quarantine and the large blocks.
extern struct scc_lock scc_heap_lock;

// The rest want the heap's lock held.

// A slab for the calling thread, with its `available` slots filled in. Null if memory has run out.
struct scc_slab *scc_adopt_slab(unsigned size_class);
// Takes back the slots that are still `available`, if the owner leaves any.
void scc_disown_slab(struct scc_slab *slab, bool exhausted);
// Lets the slots in one word of the bitmap be used again, or retires them for good.
void scc_release_slots(struct scc_slab *slab, size_t word, uint64_t bits);

// These need no lock.
size_t scc_slab_count(void);
void scc_describe_slot(uintptr_t address, struct scc_object *block);
void scc_flag_slot(const struct scc_object *block);

#endif
