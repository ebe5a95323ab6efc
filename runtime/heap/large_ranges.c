#include "large_ranges.h"

#include "objects/memory_locks.h"
#include "objects/registry.h"

enum { CROWD = 8192, SPARE_LISTS = 4 * 64 };

static size_t live_count;
static bool is_crowded;

struct spare {
  struct spare *next;
  struct scc_range range;
};
static void *unused_spares;

// Ranges that are kept from reuse, oldest first.
static struct spare *held, **after_held = &held;
static size_t held_bytes;

// Ranges to use again, listed by length.
static struct spare *spares[SPARE_LISTS];

bool scc_is_crowded(void) { return is_crowded; }

static size_t length_of(struct scc_range range) { return range.high - range.low; }

// There are four lists to each doubling, so a length's top three bits choose its list.
static unsigned step_shift(size_t length) { return 61 - (unsigned)__builtin_clzl(length); }

static struct spare **spares_for(size_t length) {
  return &spares[(size_t)4 * step_shift(length) + (length >> step_shift(length)) % 4];
}

static void add_spare(struct spare **list, struct scc_range range) {
  struct spare *spare = scc_take_spare(&unused_spares, sizeof *spare);
  *spare = (struct spare){*list, range};
  *list = spare;
}

static struct scc_range take_spare(struct spare **list) {
  struct spare *spare = *list;
  struct scc_range range = spare->range;
  *list = spare->next;
  scc_give_spare(&unused_spares, spare);
  return range;
}

static void unmap(struct scc_range range) { scc_syscall(SYS_munmap, range.low, length_of(range)); }

static void end_crowding(void) {
  is_crowded = false;
  for (struct spare **list = spares; list < spares + SPARE_LISTS; list++)
    while (*list)
      unmap(take_spare(list));
}

// A fresh mapping has no pages. Unless it is to be used again, it takes no commit either.
static bool empty(struct scc_range range, int placement) {
  int flags = placement | (is_crowded ? 0 : MAP_NORESERVE);
  return !scc_failed(scc_map_for_heap(range.low, length_of(range), flags, false));
}

struct scc_range scc_take_range(size_t length) {
  if (is_crowded)
    length = scc_round_up(length, scc_max((size_t)1 << step_shift(length), SCC_PAGE));
  struct scc_range range;
  if (*spares_for(length)) {
    range = take_spare(spares_for(length));
    // Mapped anew, since unchecked code may have written to it, and mlockall may apply.
    scc_map_for_heap(range.low, length_of(range), MAP_FIXED, true);
  } else {
    long low = scc_map_for_heap(0, length, 0, true);
    if (scc_failed(low))
      return (struct scc_range){0, 0};
    range = (struct scc_range){(uintptr_t)low, (uintptr_t)low + length};
  }
  is_crowded |= ++live_count >= CROWD;
  return range;
}

static void release_oldest(void) {
  struct scc_range range = take_spare(&held);
  after_held = held ? after_held : &held;
  held_bytes -= length_of(range);
  if (!scc_lock_registry())
    return;
  scc_forget_range(range);
  scc_unlock_registry();
  if (!is_crowded) {
    unmap(range);
    return;
  }
  add_spare(spares_for(length_of(range)), range);
}

bool scc_hold_range(struct scc_range range, bool is_mapped) {
  // Addresses cost nothing, so many more of them are held than the quarantine would hold bytes.
  const size_t generosity = 64;
  size_t megabytes = scc_control.options.quarantine_size_mb;
  if (--live_count < CROWD / 2 && is_crowded)
    end_crowding();
  // Another thread may have been given the addresses of pages that were moved away.
  if (!empty(range, is_mapped ? MAP_FIXED : MAP_FIXED_NOREPLACE) && !is_mapped)
    return false;
  if (megabytes == SCC_UNLIMITED)
    return true;
  while (held && held_bytes > generosity * megabytes << 20)
    release_oldest();
  add_spare(after_held, range);
  after_held = &(*after_held)->next;
  held_bytes += length_of(range);
  return true;
}
