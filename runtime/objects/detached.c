// Under -fscc-use-after-return a local lives off the stack, in a ring of slots of its size, so its
// memory stays dead until the ring comes round.
#include "shared/control.h"
#include "shared/shadow.h"

#include <stdatomic.h>

enum { SMALLEST_SLOT_SHIFT = 7, TRIES = 8 };

// The start of the granule before the local, whose end holds the cookie.
struct slot {
  // The local's room on the stack, which points back here for as long as its frame lasts.
  struct slot **_Atomic anchor;
};

static size_t slots_in_ring(unsigned size_class) {
  const size_t ring_size = (size_t)2 << 20, fewest = 256;
  return scc_max(ring_size >> (SMALLEST_SLOT_SHIFT + size_class), fewest);
}

// A longjmp or an exception may have skipped the release.
static bool is_in_use(const struct slot *slot, struct slot **anchor) {
  const struct slot *held = 0;
  return anchor && scc_read_safely((void *)&held, (uintptr_t)anchor, sizeof(void *)) &&
         held == slot;
}

void *__scc_detach_local(void *fallback, size_t size) {
  unsigned size_class = 0;
  while (size > (size_t)1 << (SMALLEST_SLOT_SHIFT + size_class))
    if (++size_class == SCC_DETACHED_CLASSES)
      return fallback;
  struct slot **anchor = (struct slot **)fallback;
  for (unsigned tries = 0; tries < TRIES; tries++) {
    size_t index = scc_control.detached_cursors[size_class]++ % slots_in_ring(size_class);
    struct slot *slot =
        (struct slot *)(SCC_DETACHED_ADDRESS + size_class * (uintptr_t)SCC_DETACHED_SPACING +
                        (index << (SMALLEST_SLOT_SHIFT + size_class)));
    struct slot **holder = slot->anchor;
    if (is_in_use(slot, holder))
      continue;
    *anchor = slot;
    if (atomic_compare_exchange_strong(&slot->anchor, &holder, anchor))
      return slot;
  }
  return fallback;
}

void __scc_release_local(void *room) {
  if ((uintptr_t)room - SCC_DETACHED_ADDRESS < SCC_DETACHED_SIZE)
    atomic_store_explicit(&((struct slot *)room)->anchor, 0, memory_order_release);
}
