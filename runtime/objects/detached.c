#include "detached.h"

#include "shared/give_ups.h"
#include "shared/shadow.h"

#include <stdatomic.h>

// A thread keeps a set of rings until it ends, and so needs no locked instruction. When all are kept, it
// gets one of the shared sets, where it shares cache lines but never a slot. The first thread of all is
// often the only one, and has a set that takes no search to find.
enum { SETS = 64, SHARED_SETS = 4, FIRST_THREADS_SET = SHARED_SETS };
enum { SET_SPACING = 16 << 20, SIZE_CLASSES = 12, CHOICE_BITS = 14 };
_Static_assert(SETS *(size_t)SET_SPACING <= SCC_DETACHED_SPACING, "the rings of one size fit");

struct ring_set {
  _Alignas(64) _Atomic uint32_t cursors[SIZE_CLASSES];
  _Atomic int suspensions;
  _Atomic uint32_t landings; // counts the longjmps and exceptions
  _Atomic uintptr_t keeper;
  // The turn from which a search may go on again. Racing threads only disturb its pace.
  uint32_t searched_until[SIZE_CLASSES];
};

// They follow the rings.
#define RING_SETS ((struct ring_set *)ring_address(SIZE_CLASSES, 0))

struct slot {
  struct slot **_Atomic fallback; // null while the slot is free
  uint32_t landings;              // of its set, when it was claimed
};

static uintptr_t ring_address(size_t size_class, size_t set) {
  return SCC_DETACHED_ADDRESS + size_class * SCC_DETACHED_SPACING + set * SET_SPACING;
}

static size_t slot_size(size_t size_class) {
  return (size_t)1 << (SCC_SMALLEST_DETACHED_SHIFT + size_class);
}

// Enough for as many calls as ASan's, whose frames have less of a gap.
static size_t ring_size(size_t size_class) {
  const size_t usual = (size_t)(size_class ? 2 : 1) << 20, fewest_slots = 128;
  return scc_max(usual, fewest_slots * slot_size(size_class));
}

// The core has no thread-locals, so a thread's choice is kept by a hash of its thread pointer, in that
// pointer's low bits.
static inline _Atomic uintptr_t *choice_of(uintptr_t self) {
  _Static_assert(SETS <= 64, "a thread pointer is aligned to this");
  return (_Atomic uintptr_t *)(RING_SETS + SETS) +
         (self * 0x9e3779b97f4a7c15 >> (64 - CHOICE_BITS));
}

// The set that `self` keeps, or SETS.
static size_t kept_set(uintptr_t self) {
  size_t set = FIRST_THREADS_SET;
  while (set < SETS && RING_SETS[set].keeper != self)
    set++;
  return set;
}

// The lowest that is free, so that a new thread uses the pages of one that has ended.
__attribute__((noinline)) static size_t choose_set(uintptr_t self) {
  const size_t shared = (size_t)(choice_of(self) - choice_of(0)) % SHARED_SETS;
  size_t set = kept_set(self);
  // A thread that has suspended a shared set must find that one again.
  for (size_t next = FIRST_THREADS_SET;
       set == SETS && next < SETS && !RING_SETS[shared].suspensions; next++)
    if (!RING_SETS[next].keeper &&
        atomic_compare_exchange_strong(&RING_SETS[next].keeper, &(uintptr_t){0}, self))
      set = next;
  set = set < SETS ? set : shared;
  *choice_of(self) = self | set;
  return set;
}

// At least SETS if the thread has yet to choose.
static inline size_t chosen_set(uintptr_t self) {
  return SCC_LIKELY(RING_SETS[FIRST_THREADS_SET].keeper == self) ? FIRST_THREADS_SET
                                                                 : *choice_of(self) ^ self;
}

static size_t this_threads_set(void) {
  const size_t set = chosen_set(scc_thread_pointer());
  return set < SETS ? set : choose_set(scc_thread_pointer());
}

void scc_leave_rings(void) {
  const uintptr_t self = scc_thread_pointer();
  const size_t set = kept_set(self);
  *choice_of(self) = 0;
  if (set < SETS) {
    RING_SETS[set].suspensions = 0;
    RING_SETS[set].keeper = 0;
  }
}

// A longjmp or an exception may have skipped the release, and the stack has been reused since. Only
// this thread's stack can tell: a fiber's may be unmapped. A coroutine whose frames have been copied
// away looks the same, but gets there without either.
static bool is_abandoned(const struct slot *slot, size_t set, struct slot **fallback,
                         struct scc_range stack) {
  return slot->landings != RING_SETS[set].landings && scc_in_range(stack, (uintptr_t)fallback) &&
         *fallback != slot;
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
  if (swap_holder(slot, set, holder, fallback)) {
    slot->landings = atomic_load_explicit(&RING_SETS[set].landings, memory_order_relaxed);
    return true;
  }
  *fallback = (struct slot *)fallback;
  return false;
}

static inline struct slot *next_slot(size_t size_class, size_t set) {
  _Atomic uint32_t *cursor = &RING_SETS[set].cursors[size_class];
  uint32_t turn = atomic_load_explicit(cursor, memory_order_relaxed);
  atomic_store_explicit(cursor, turn + 1, memory_order_relaxed);
  if (SCC_UNLIKELY(!turn))
    scc_control.has_detached_frames = true;
  return (struct slot *)(ring_address(size_class, set) +
                         (turn * slot_size(size_class) & (ring_size(size_class) - 1)));
}

static size_t slot_count(size_t size_class) {
  return ring_size(size_class) / slot_size(size_class);
}

// Frees the slots of abandoned frames. That is a guess, so it waits until the ring is full.
static void reclaim(size_t size_class, size_t set) {
  const struct scc_range stack = scc_current_thread().stack;
  for (size_t i = 0; i < slot_count(size_class); i++) {
    struct slot *slot = (struct slot *)(ring_address(size_class, set) + i * slot_size(size_class));
    struct slot **holder = slot->fallback;
    if (holder && is_abandoned(slot, set, holder, stack))
      swap_holder(slot, set, holder, 0);
  }
}

// Goes once round the ring. If that is nearly full, the next calls take only what their turn offers, so
// that a deep recursion does not search it each time.
__attribute__((noinline)) static void *search_ring(size_t size_class, size_t set,
                                                   struct slot **fallback) {
  struct ring_set *rings = &RING_SETS[set];
  const uint32_t count = (uint32_t)slot_count(size_class);
  const bool may_search =
      (int32_t)(rings->cursors[size_class] - rings->searched_until[size_class]) >= 0;
  for (uint32_t tries = 0; may_search && tries < 2 * count; tries++) {
    if (tries == count - count / 8) {
      rings->searched_until[size_class] = rings->cursors[size_class] + 2 * count;
      reclaim(size_class, set);
    }
    struct slot *slot = next_slot(size_class, set);
    if (!slot->fallback && claim(slot, set, 0, fallback))
      return slot;
  }
  scc_give_up(SCC_GIVE_UP_NO_DETACHED_FRAME);
  return (void *)fallback;
}

__attribute__((always_inline)) static inline void *detach_in(size_t set, size_t size_class,
                                                             struct slot **fallback) {
  if (SCC_UNLIKELY(RING_SETS[set].suspensions > 0))
    return (void *)fallback;
  struct slot *slot = next_slot(size_class, set);
  // A ring is larger than the nearer caches. The processor foresees only the shortest steps.
  if (size_class > 1) {
    const uintptr_t soon = (uintptr_t)slot + 4 * slot_size(size_class);
    __builtin_prefetch((const void *)soon);
    __builtin_prefetch((const void *)(soon + 64));
    __builtin_prefetch(scc_entry_address(soon));
  }
  return SCC_LIKELY(claim(slot, set, 0, fallback)) ? slot : search_ring(size_class, set, fallback);
}

// These are apart, so that the usual case makes no call and saves no register.
__attribute__((noinline)) static void *detach_large(struct slot **fallback, size_t size_class,
                                                    size_t set) {
  __builtin_assume(set >= SHARED_SETS);
  return detach_in(set, size_class, fallback);
}
__attribute__((noinline)) static void *choose_and_detach(struct slot **fallback,
                                                         size_t size_class) {
  return detach_in(this_threads_set(), size_class, fallback);
}

void *__scc_detach_frame(struct scc_fallback *fallback, size_t size_class, int always) {
  if (SCC_UNLIKELY(fallback->is_settled))
    return fallback->frame;
  fallback->is_settled = true;
  if (SCC_UNLIKELY(!scc_control.constructors_started ||
                   !(scc_control.options.detect_stack_use_after_return || always)))
    return fallback;
  const size_t set = chosen_set(scc_thread_pointer());
  if (SCC_UNLIKELY(set < SHARED_SETS || set >= SETS))
    return choose_and_detach((struct slot **)fallback, size_class);
  // Most frames are of the first two sizes, and constants spare them half of the work.
  return size_class == 0   ? detach_in(set, 0, (struct slot **)fallback)
         : size_class == 1 ? detach_in(set, 1, (struct slot **)fallback)
                           : detach_large((struct slot **)fallback, size_class, set);
}

void scc_note_landing(void) { RING_SETS[this_threads_set()].landings++; }

void *scc_find_detached_frame(uintptr_t address, struct scc_range *frame) {
  size_t size_class = (address - SCC_DETACHED_ADDRESS) / SCC_DETACHED_SPACING;
  if (size_class >= SIZE_CLASSES)
    return 0;
  uintptr_t start = scc_round_down(address, slot_size(size_class));
  struct slot **fallback = ((struct slot *)start)->fallback;
  if (fallback)
    *frame = (struct scc_range){start, start + slot_size(size_class)};
  return (void *)fallback;
}

// How far a ring has been used.
static size_t used_bytes(size_t size_class, size_t set) {
  return scc_min(RING_SETS[set].cursors[size_class] * slot_size(size_class), ring_size(size_class));
}

void scc_for_each_detached_frame(void (*visit)(struct scc_range, void *), void *context) {
  struct scc_range stack;
  scc_find_own_stack(&stack);
  for (size_t ring = 0; ring < (size_t)SETS * SIZE_CLASSES; ring++) {
    size_t size_class = ring / SETS, set = ring % SETS, size = slot_size(size_class);
    uintptr_t start = ring_address(size_class, set), end = start + used_bytes(size_class, set);
    for (uintptr_t at = start; at < end; at += size) {
      const struct slot *slot = (const struct slot *)at;
      if (slot->fallback && !is_abandoned(slot, set, slot->fallback, stack))
        visit((struct scc_range){at, at + size}, context);
    }
  }
}

bool scc_detaches_frames(void) {
  return scc_control.options.detect_stack_use_after_return || scc_control.has_detached_frames;
}

void scc_suspend_detaching(int change) { RING_SETS[this_threads_set()].suspensions += change; }
