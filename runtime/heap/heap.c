// Allocation and freeing. A thread takes slots from slabs that it owns (supply.h), and collects the
// slots that it frees in a batch (quarantine/quarantine.h). It needs the heap's lock only when a slab is used up
// or the batch is full.
#include "heap.h"

#include "hooks.h"
#include "large.h"
#include "misuse.h"
#include "objects/marks.h"
#include "objects/registry.h"
#include "quarantine/quarantine.h"
#include "role.h"
#include "stacks/depot.h"
#include "supply.h"
#include "threads/threads.h"
#include "uninitialized/values.h"

#include <string.h>
#include <sys/single_threaded.h>

#define INLINE static inline __attribute__((always_inline))
#define COLD __attribute__((noinline, cold))

static _Thread_local struct scc_batch *freed;

static _Thread_local int leaks_excused;

void scc_excuse_new_leaks(int change) { leaks_excused += change; }

void scc_flush_thread_cache(void) {
  if (!scc_lock(&scc_heap_lock))
    return;
  scc_end_supplies();
  if (freed)
    scc_quarantine(freed);
  freed = 0;
  scc_unlock(&scc_heap_lock);
}

// Spares the mask of scc_entry_address.
INLINE int64_t *slot_shadow(uintptr_t start) {
  return (int64_t *)SCC_SHADOW_OFFSET + (start >> SCC_GRANULE_SHIFT);
}

// Two overlapping vector stores serve the commonest sizes without a loop.
INLINE void fill_slot_shadow(uintptr_t start, size_t slot_size, int64_t entry) {
  typedef int64_t pair __attribute__((vector_size(16), aligned(8)));
  int64_t *first = slot_shadow(start);
  size_t count = slot_size / SCC_GRANULE;
  if (count == 1) {
    *first = entry;
    return;
  }
  *(pair *)first = *(pair *)(first + count - 2) = (pair){entry, entry};
  if (count > 8)
    __scc_fill(first, count, entry);
  else
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t i = 2; i + 2 < count; i += 2)
      *(pair *)(first + i) = (pair){entry, entry};
}

INLINE scc_stack_id record(const struct scc_frame *site) {
  return scc_record_stack(site, scc_this_thread());
}

// A hook may want to know of the block, and a thread that is ending can keep nothing.
COLD static void *finish_allocation(void *p, size_t size) {
  if (scc_thread_has_ended)
    scc_flush_thread_cache();
  scc_run_malloc_hooks(p, size);
  return p;
}

// As ASan does, so that what a program reads before it writes, or after it frees, is plainly wrong. The
// check of uninitialised values has its own use for those bytes.
__attribute__((noinline)) static void scribble(void *p, size_t size, size_t most, size_t byte) {
  if (!scc_tracks_values())
    memset(p, (int)byte, scc_min(size, most));
}

INLINE void fill_new(void *p, size_t size) {
  const struct scc_options *options = &scc_control.options;
  if (options->max_malloc_fill_size)
    scribble(p, size, options->max_malloc_fill_size, options->malloc_fill_byte);
}

// As a slot's flags have it.
INLINE uint8_t alignment_bits(size_t extended_alignment) {
  return extended_alignment ? (uint8_t)(__builtin_ctzl(extended_alignment) << SCC_SLOT_FLAG_BITS)
                            : 0;
}

INLINE void *allocate_slot(size_t size, unsigned size_class, enum scc_allocator allocator,
                           uint8_t flags, const struct scc_frame *site, scc_stack_id stack,
                           bool zeroed) {
  struct scc_supply *supply = scc_supply_for(size_class, site->pc);
  if (SCC_UNLIKELY(!supply))
    return scc_fail_allocation(size, site);
  size_t index = (size_t)__builtin_ctzll(supply->bits), slot_size = supply->slot_size;
  supply->bits &= supply->bits - 1;
  uintptr_t start = supply->word_start + index * slot_size;
  struct scc_slot *slot = &supply->word_slots[index];
  SCC_ASSERT(supply->slab->owned && supply->slab->size_class == size_class);
  SCC_ASSERT(scc_padded_size(size) <= slot_size && slot_size - size <= SCC_MOST_SLACK);
  SCC_ASSERT(!(slot->status & SCC_SLOT_LIVE));
  // Whatever comes out of quarantine has left the caches, and is too scattered to be foreseen.
  if (supply->bits) {
    uintptr_t next = supply->word_start + (size_t)__builtin_ctzll(supply->bits) * slot_size;
    __builtin_prefetch((const void *)next);
    __builtin_prefetch(slot_shadow(next));
  }
  // Clearing pages that were never used would only make them resident.
  if (zeroed && (size < SCC_PAGE || supply->slab->recycled || slot->status != SCC_SLOT_VACANT))
    memset((void *)start, 0, size);
  if (!zeroed)
    fill_new((void *)start, size);
  *slot = (struct scc_slot){stack, (uint16_t)(slot_size - size), SCC_SLOT_LIVE | allocator,
                            flags | (leaks_excused ? SCC_SLOT_MAY_LEAK : 0)};
  fill_slot_shadow(start, slot_size, (int64_t)(start + size));
  if (SCC_UNLIKELY(scc_heap_hook_count || scc_thread_has_ended))
    return finish_allocation((void *)start, size);
  return (void *)start;
}

static struct scc_object new_large_block(size_t size, enum scc_allocator allocator,
                                         scc_stack_id stack) {
  return (struct scc_object){.size = size,
                             .allocated_at = stack,
                             .kind = SCC_HEAP,
                             .allocator = allocator,
                             .may_leak = leaks_excused};
}

COLD static void *allocate_large(size_t size, size_t alignment, enum scc_allocator allocator,
                                 const struct scc_frame *site, scc_stack_id stack, bool zeroed) {
  scc_attach_heap();
  struct scc_object block = new_large_block(size, allocator, stack);
  block.alignment = allocator == SCC_MALLOC ? 0 : scc_extended_alignment(alignment);
  void *p = size <= scc_largest_allocation() ? scc_allocate_large(block, alignment) : 0;
  if (p && !zeroed)
    fill_new(p, size);
  return p ? finish_allocation(p, size) : scc_fail_allocation(size, site);
}

INLINE void *allocate(size_t size, enum scc_allocator allocator, const struct scc_frame *site,
                      scc_stack_id stack, bool zeroed) {
  if (SCC_UNLIKELY(!scc_fits_slot(size)))
    return allocate_large(size, 1, allocator, site, stack, zeroed);
  return allocate_slot(size, scc_size_class(scc_padded_size(size)), allocator, 0, site, stack,
                       zeroed);
}

void *scc_allocate(size_t size, enum scc_allocator allocator, const struct scc_frame *site) {
  return allocate(size, allocator, site, record(site), false);
}

void *scc_allocate_zeroed(size_t size, const struct scc_frame *site) {
  return allocate(size, SCC_MALLOC, site, record(site), true);
}

void *scc_allocate_aligned(size_t size, size_t alignment, enum scc_allocator allocator,
                           const struct scc_frame *site) {
  unsigned size_class = scc_aligned_size_class(size, alignment);
  if (size_class == SCC_SIZE_CLASSES)
    return allocate_large(size, alignment, allocator, site, record(site), false);
  uint8_t flags = allocator == SCC_MALLOC ? 0 : alignment_bits(scc_extended_alignment(alignment));
  return allocate_slot(size, size_class, allocator, flags, site, record(site), false);
}

COLD static void forget_extras(uintptr_t start, size_t size, uint8_t flags) {
  if (flags & SCC_SLOT_MARKED)
    scc_uncache_mark(start + size);
  if ((flags & SCC_SLOT_NESTS) && scc_lock_registry()) {
    struct scc_record *mirror = scc_outermost_record(start);
    if (mirror)
      scc_drop_record(mirror);
    scc_unlock_registry();
  }
}

// False in a signal handler that interrupted the heap; the slot is then never reused.
__attribute__((noinline)) static bool exchange_batch(void) {
  if (!scc_lock(&scc_heap_lock))
    return false;
  if (freed)
    scc_quarantine(freed);
  freed = scc_new_batch();
  scc_unlock(&scc_heap_lock);
  return true;
}

INLINE void quarantine_slot(size_t slab_number, size_t index, size_t slot_size) {
  if (SCC_UNLIKELY(!freed || freed->count == SCC_BATCH_ENTRIES ||
                   freed->bytes >= SCC_BATCH_BYTES) &&
      !exchange_batch())
    return;
  struct scc_batch *batch = freed;
  uint64_t word = slab_number * SCC_BITMAP_WORDS + index / 64, bit = (uint64_t)1 << index % 64;
  if (batch->count && batch->entries[batch->count - 1].word == word)
    batch->entries[batch->count - 1].bits |= bit;
  else
    batch->entries[batch->count++] = (struct scc_batch_entry){word, bit};
  batch->bytes += slot_size;
  if (SCC_UNLIKELY(scc_thread_has_ended))
    scc_flush_thread_cache();
}

// The exchange catches two threads that free one block at once. It is slow, so a lone thread skips it.
INLINE bool end_life(struct scc_slot *slot, enum scc_allocator allocator) {
  uint8_t live = SCC_SLOT_LIVE | allocator;
  if (!__libc_single_threaded)
    return __atomic_compare_exchange_n(&slot->status, &live, SCC_SLOT_FREED | allocator, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  if (slot->status != live)
    return false;
  slot->status = SCC_SLOT_FREED | allocator;
  return true;
}

// Does nothing, and says so, unless `start` is a live slot that matches `release`. `stack` is that of
// `site`, or 0 if it has not been recorded yet.
INLINE bool free_slot(uintptr_t start, struct scc_release release, const struct scc_frame *site,
                      scc_stack_id stack) {
  if (!scc_in_slabs(start))
    return false;
  size_t number = scc_slab_number(start);
  const struct scc_slab *slab = &SCC_SLABS[number];
  size_t index = scc_slot_index(slab, start), slot_size = slab->slot_size;
  if (index >= slab->slot_count || start != slab->first_slot + index * slot_size)
    return false;
  struct scc_slot *slot = &scc_slab_records(number)->slots[index];
  // The walk of the stack hides the wait for these.
  __builtin_prefetch(slot);
  __builtin_prefetch(slot_shadow(start));
  stack = stack ? stack : record(site);
  if ((release.size != SCC_UNSIZED && release.size != slot_size - slot->slack) ||
      (slot->flags ^ alignment_bits(release.alignment)) >> SCC_SLOT_FLAG_BITS ||
      !end_life(slot, release.allocator))
    return false;
  SCC_ASSERT(!scc_is_freed(scc_entry(start)));
  if (SCC_UNLIKELY(slot->flags))
    forget_extras(start, slot_size - slot->slack, slot->flags);
  if (scc_tracks_values())
    scc_note_written((const void *)start, slot_size - slot->slack + SCC_MIN_GAP);
  if (SCC_UNLIKELY(scc_control.options.max_free_fill_size))
    scribble((void *)start, slot_size - slot->slack, scc_control.options.max_free_fill_size,
             scc_control.options.free_fill_byte);
  fill_slot_shadow(start, slot_size, scc_freed_entry(stack));
  quarantine_slot(number, index, slot_size);
  return true;
}

static struct scc_release release_that_suits(const struct scc_object *block) {
  return (struct scc_release){block->allocator, SCC_UNSIZED, block->alignment};
}

COLD static void free_with_care(void *p, struct scc_release release, const struct scc_frame *site) {
  struct scc_object block;
  do {
    if (scc_is_next_allocators(p)) {
      scc_next_allocator()->free(p);
      return;
    }
    if (!scc_vet_free(p, release, site, &block))
      return;
    if (!scc_run_free_hooks(p))
      return;
  } while (!(scc_in_slabs(block.start) ? free_slot(block.start, release_that_suits(&block), site, 0)
                                       : scc_free_large(block.start, record(site))));
}

INLINE void free_block(void *p, struct scc_release release, const struct scc_frame *site) {
  if (p && SCC_UNLIKELY(scc_heap_hook_count || !free_slot((uintptr_t)p, release, site, 0)))
    free_with_care(p, release, site);
}

void scc_free(void *p, enum scc_allocator allocator, size_t size, const struct scc_frame *site) {
  free_block(p, (struct scc_release){allocator, size, 0}, site);
}

void scc_free_aligned(void *p, struct scc_release release, const struct scc_frame *site) {
  free_block(p, release, site);
}

void *scc_reallocate(void *p, size_t size, const struct scc_frame *site) {
  struct scc_object old;
  if (scc_is_next_allocators(p))
    return scc_next_allocator()->realloc(p, size);
  if (!scc_vet_free(p, (struct scc_release){SCC_MALLOC, SCC_UNSIZED, 0}, site, &old))
    return scc_allocate(size, SCC_MALLOC, site);
  scc_stack_id stack = record(site);
  void *fresh = 0;
  if (!scc_in_slabs(old.start) && !scc_fits_slot(size) && !scc_heap_hook_count &&
      size <= scc_largest_allocation())
    fresh = scc_move_large(old.start, new_large_block(size, SCC_MALLOC, stack));
  if (!fresh) {
    fresh = allocate(size, SCC_MALLOC, site, stack, false);
    if (!fresh)
      return 0;
    memcpy(fresh, p, scc_min(size, old.size));
    if (scc_tracks_values())
      scc_move_values(&old, (uintptr_t)fresh, size);
    if (scc_heap_hook_count || !free_slot(old.start, release_that_suits(&old), site, stack))
      free_with_care(p, release_that_suits(&old), site);
  }
  // Biased pointers are often moved along with their block.
  struct scc_object block;
  if (SCC_UNLIKELY(old.marked) && scc_find_block((uintptr_t)fresh, &block))
    scc_mark(&block, old.may_leak ? SCC_FAR : SCC_NEAR);
  return fresh;
}
