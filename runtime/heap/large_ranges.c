#include "large_ranges.h"

#include "objects/memory_locks.h"
#include "objects/registry.h"
#include "quarantine/sweep.h"
#include "shared/give_ups.h"

enum { CROWD = 8192, SPARE_LISTS = 4 * 64 };

static size_t live_count;
static bool is_crowded;

struct spare {
  struct spare *next;
  struct scc_range range;
};
static void *unused_spares;

// A range that is kept from reuse.
struct held {
  struct scc_node node;
  struct held *next;
  bool is_referenced;
};
static void *unused_helds;

struct range_queue {
  struct held *oldest, *newest;
  size_t bytes;
};

// As in quarantine.c. The tree has the ranges that the sweep under way looks for.
static struct range_queue unswept, swept, referenced;
static struct scc_node *watched;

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

static struct scc_range range_of(const struct held *held) {
  return (struct scc_range){held->node.low, held->node.high};
}

static void push(struct range_queue *queue, struct held *held) {
  held->next = 0;
  *(queue->oldest ? &queue->newest->next : &queue->oldest) = held;
  queue->newest = held;
  queue->bytes += length_of(range_of(held));
}

static struct held *pop(struct range_queue *queue) {
  struct held *held = queue->oldest;
  queue->oldest = held->next;
  queue->bytes -= length_of(range_of(held));
  return held;
}

static void release(struct held *held) {
  const struct scc_range range = range_of(held);
  scc_give_spare(&unused_helds, held);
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

// Addresses cost nothing, so many more of them are held than the quarantine would hold bytes.
static size_t capacity(void) {
  const size_t generosity = 64;
  return scc_max(generosity * scc_control.options.quarantine_size_mb << 20, scc_bytes_per_sweep());
}

static void watch(const struct range_queue *queue, void (*visit)(struct scc_range)) {
  for (struct held *held = queue->oldest; held; held = held->next) {
    held->node = (struct scc_node){.low = held->node.low, .high = held->node.high};
    held->is_referenced = false;
    scc_tree_insert(&watched, &held->node);
    visit(range_of(held));
  }
}

void scc_begin_sweep_of_ranges(void (*visit)(struct scc_range)) {
  watched = 0;
  watch(&referenced, visit);
  watch(&unswept, visit);
}

uintptr_t scc_keep_held_range(uintptr_t pointer) {
  struct held *held = (struct held *)scc_tree_find(watched, pointer);
  // The first page is the block's gap. The end of the mapping below points there.
  if (!held || held->is_referenced || pointer == held->node.low)
    return 0;
  held->is_referenced = true;
  return held->node.low;
}

void scc_end_sweep_of_ranges(bool is_complete) {
  if (!is_complete)
    return;
  struct range_queue older = referenced;
  referenced = (struct range_queue){0};
  while (older.oldest || unswept.oldest) {
    struct held *held = pop(older.oldest ? &older : &unswept);
    push(held->is_referenced ? &referenced : &swept, held);
  }
  while (referenced.oldest && referenced.oldest->next && referenced.bytes > 2 * capacity()) {
    scc_give_up(SCC_GIVE_UP_TOO_MANY_DANGLING);
    release(pop(&referenced));
  }
}

bool scc_hold_range(struct scc_range range, bool is_mapped) {
  if (--live_count < CROWD / 2 && is_crowded)
    end_crowding();
  // Another thread may have been given the addresses of pages that were moved away.
  if (!empty(range, is_mapped ? MAP_FIXED : MAP_FIXED_NOREPLACE) && !is_mapped)
    return false;
  if (scc_control.options.quarantine_size_mb == SCC_UNLIMITED)
    return true;
  if (!swept.oldest && unswept.bytes > capacity())
    scc_sweep(unswept.bytes);
  while (swept.oldest && swept.bytes + unswept.bytes > capacity())
    release(pop(&swept));
  struct held *held = scc_take_spare(&unused_helds, sizeof *held);
  held->node = (struct scc_node){.low = range.low, .high = range.high};
  push(scc_sweeps_before_reuse() ? &unswept : &swept, held);
  return true;
}
