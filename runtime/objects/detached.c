#include "detached.h"

#include "shared/control.h"
#include "shared/shadow.h"

#include <stdatomic.h>

// The core has no thread-locals, so a hash of the thread pointer picks one of several sets of rings. The
// first thread to come keeps that set, and needs no locked instruction. Any later one gets one of the
// shared sets, where it shares cache lines but never a slot. The first thread of all is often the only
// one, and has a set that takes no hash to find.
enum { SETS = 16, SHARED_SETS = 4, FIRST_THREADS_SET = SHARED_SETS, HASHED_SETS = 11 };
_Static_assert(FIRST_THREADS_SET + 1 + HASHED_SETS == SETS, "each set has one use");
enum { SET_SPACING = 16 << 20 };
_Static_assert(SETS *(size_t)SET_SPACING <= SCC_DETACHED_SPACING, "the rings of one size fit");

struct ring_set {
  _Alignas(64) _Atomic uint32_t cursors[SCC_DETACHED_CLASSES];
  _Atomic int suspensions;
  _Atomic uintptr_t keeper;
};

// They follow the rings.
#define RING_SETS ((struct ring_set *)ring_address(SCC_DETACHED_CLASSES, 0))

struct slot {
  struct slot **_Atomic fallback; // null while the slot is free
};

static uintptr_t ring_address(size_t size_class, size_t set) {
  return SCC_DETACHED_ADDRESS + size_class * SCC_DETACHED_SPACING + set * SET_SPACING;
}

static size_t slot_size(size_t size_class) {
  return (size_t)1 << (SCC_SMALLEST_DETACHED_SHIFT + size_class);
}

static size_t ring_size(size_t size_class) {
  const size_t usual = (size_t)2 << 20, fewest_slots = 128;
  return scc_max(usual, fewest_slots * slot_size(size_class));
}

static inline bool keeps(uintptr_t self, size_t set) {
  uintptr_t keeper = RING_SETS[set].keeper;
  return SCC_LIKELY(keeper == self) ||
         (!keeper && atomic_compare_exchange_strong(&RING_SETS[set].keeper, &keeper, self));
}

static inline size_t this_threads_set(void) {
  const uintptr_t self = scc_thread_pointer();
  if (keeps(self, FIRST_THREADS_SET))
    return FIRST_THREADS_SET;
  const uint64_t hash = self * 0x9e3779b97f4a7c15 >> 32;
  const size_t set = SETS - HASHED_SETS + (hash * HASHED_SETS >> 32);
  return keeps(self, set) ? set : hash % SHARED_SETS;
}

// A longjmp or an exception may have skipped the release, and the stack has been reused since. Only
// this thread's stack can tell: a fiber's may be unmapped, or have been copied away for a while.
static bool is_abandoned(const struct slot *slot, struct slot **fallback, struct scc_range stack) {
  return scc_in_range(stack, (uintptr_t)fallback) && *fallback != slot;
}

// One instruction is enough against a signal handler.
static bool swap_holder(struct slot *slot, size_t set, struct slot **holder,
                        struct slot **fallback) {
  if (set < SHARED_SETS)
    return atomic_compare_exchange_strong(&slot->fallback, &holder, fallback);
  bool swapped;
  __asm__ volatile("cmpxchg %3, %1"
                   : "=@ccz"(swapped), "+m"(slot->fallback), "+a"(holder)
                   : "r"(fallback)
                   : "memory");
  return swapped;
}

static bool claim(struct slot *slot, size_t set, struct slot **holder, struct slot **fallback) {
  *fallback = slot; // First, or a signal handler could take the slot for abandoned.
  if (swap_holder(slot, set, holder, fallback))
    return true;
  *fallback = (struct slot *)fallback;
  return false;
}

static struct slot *next_slot(size_t size_class, size_t set) {
  _Atomic uint32_t *cursor = &RING_SETS[set].cursors[size_class];
  uint32_t turn = atomic_load_explicit(cursor, memory_order_relaxed);
  atomic_store_explicit(cursor, turn + 1, memory_order_relaxed);
  if (SCC_UNLIKELY(!turn))
    scc_control.detached_cursors[size_class]++; // Says that frames of this size exist.
  return (struct slot *)(ring_address(size_class, set) +
                         (turn * slot_size(size_class) & (ring_size(size_class) - 1)));
}

__attribute__((noinline)) static void *search_ring(struct slot *slot, size_t size_class,
                                                   struct slot **fallback) {
  enum { TRIES = 8 };
  struct scc_range stack = scc_current_thread().stack;
  const size_t set = this_threads_set();
  for (unsigned tries = 0; tries < TRIES; tries++) {
    struct slot **holder = slot->fallback;
    if ((!holder || is_abandoned(slot, holder, stack)) && claim(slot, set, holder, fallback))
      return slot;
    slot = next_slot(size_class, set);
  }
  return (void *)fallback;
}

void *__scc_detach_frame(void *fallback, size_t size_class, int always) {
  *(void **)fallback = fallback;
  if (!scc_control.constructors_started ||
      !(always || scc_control.options.detect_stack_use_after_return))
    return fallback;
  size_t set = this_threads_set();
  if (RING_SETS[set].suspensions > 0)
    return fallback;
  struct slot *slot = next_slot(size_class, set);
  // A ring is larger than the nearer caches.
  const uintptr_t soon = (uintptr_t)slot + 4 * slot_size(size_class);
  __builtin_prefetch((const void *)soon);
  __builtin_prefetch((const void *)(soon + 64));
  __builtin_prefetch(scc_entry_address(soon));
  return SCC_LIKELY(claim(slot, set, 0, (struct slot **)fallback))
             ? slot
             : search_ring(slot, size_class, (struct slot **)fallback);
}

void *__scc_detach_local(void *fallback, size_t size) {
  *(void **)fallback = fallback;
  return size > SCC_LARGEST_DETACHED_FRAME
             ? fallback
             : __scc_detach_frame(fallback, scc_detached_class(size), true);
}

void __scc_release_local(void *room) {
  atomic_store_explicit(&((struct slot *)room)->fallback, 0, memory_order_release);
}

void *scc_find_detached_frame(uintptr_t address, struct scc_range *frame) {
  size_t size_class = (address - SCC_DETACHED_ADDRESS) / SCC_DETACHED_SPACING;
  if (size_class >= SCC_DETACHED_CLASSES)
    return 0;
  uintptr_t start = scc_round_down(address, slot_size(size_class));
  struct slot **fallback = ((struct slot *)start)->fallback;
  if (fallback)
    *frame = (struct scc_range){start, start + slot_size(size_class)};
  return (void *)fallback;
}

// How far a ring has been used. Cores of the first release use the first set's, and count their turns
// in the control block.
static size_t used_bytes(size_t size_class, size_t set) {
  size_t turns = RING_SETS[set].cursors[size_class];
  if (!set)
    turns = scc_max(turns, scc_control.detached_cursors[size_class]);
  return scc_min(turns * slot_size(size_class), ring_size(size_class));
}

void scc_for_each_detached_frame(void (*visit)(struct scc_range, void *), void *context) {
  struct scc_range stack;
  scc_find_own_stack(&stack);
  for (size_t ring = 0; ring < (size_t)SETS * SCC_DETACHED_CLASSES; ring++) {
    size_t size_class = ring / SETS, set = ring % SETS, size = slot_size(size_class);
    uintptr_t start = ring_address(size_class, set), end = start + used_bytes(size_class, set);
    for (uintptr_t at = start; at < end; at += size) {
      const struct slot *slot = (const struct slot *)at;
      if (slot->fallback && !is_abandoned(slot, slot->fallback, stack))
        visit((struct scc_range){at, at + size}, context);
    }
  }
}

bool scc_detaches_frames(void) {
  bool detaches = scc_control.options.detect_stack_use_after_return;
  for (size_t size_class = 0; size_class < SCC_DETACHED_CLASSES; size_class++)
    detaches |= scc_control.detached_cursors[size_class] != 0;
  return detaches;
}

void scc_suspend_detaching(int change) { RING_SETS[this_threads_set()].suspensions += change; }
