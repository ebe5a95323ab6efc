#include "locals.h"

#include "base/frame.h"
#include "detached.h"
#include "marks.h"
#include "shared/give_ups.h"
#include "shared/shadow.h"
#include "shared/thread.h"

#include <stdatomic.h>

static int64_t tag_of(uintptr_t start) { return scc_entry(start - SCC_GRANULE); }

// A long VLA is often room for the worst case, and is reached only from near its start. So the entries
// between these first bytes and its last granule are SCC_DEFERRED, which need not change when it ends.
enum { BYTES_NOT_DEFERRED = 1024, SHORTEST_TO_DEFER = 4096 };

static uint64_t bit_for_site(int64_t tag) {
  return (uint64_t)1 << ((uint64_t)(tag | SCC_TAG_FLAGS) * 0x9e3779b97f4a7c15 >> 58);
}

// The end of the granules from `start` on that have `entry`.
static uintptr_t run_end(uintptr_t start, int64_t entry) {
  while (scc_entry(start) == entry)
    start += SCC_GRANULE;
  return start;
}

// Deferred entries get the end of the VLA that reaches into them, and are dead if none does. A VLA that
// needs them once will again, so its site stops deferring.
static int64_t true_entry(uintptr_t granule) {
  if (scc_entry(granule) != SCC_DEFERRED)
    return scc_entry(granule);
  uintptr_t first = granule;
  while (scc_entry(first - SCC_GRANULE) == SCC_DEFERRED)
    first -= SCC_GRANULE;
  int64_t entry = scc_entry(first - SCC_GRANULE);
  if (scc_is_end(entry) && (uintptr_t)entry > first)
    scc_control.sites_not_to_defer |= bit_for_site(tag_of(first - BYTES_NOT_DEFERRED));
  else
    entry = SCC_DEAD_LOCAL;
  const uintptr_t end = run_end(granule + SCC_GRANULE, SCC_DEFERRED);
  scc_fill_words(scc_entry_address(first), (end - first) / SCC_GRANULE, entry);
  return entry;
}

static bool is_local_entry(int64_t entry) { return entry == SCC_DEAD_LOCAL || scc_is_end(entry); }

bool scc_find_local(uintptr_t address, struct scc_object *local) {
  uintptr_t start = scc_round_down(address, SCC_GRANULE);
  if (scc_is_tag(scc_entry(start)))
    start += SCC_GRANULE;
  int64_t entry = true_entry(start);
  if (!is_local_entry(entry))
    return false;
  while (true_entry(start - SCC_GRANULE) == entry)
    start -= SCC_GRANULE;
  int64_t tag = tag_of(start);
  bool dead = entry == SCC_DEAD_LOCAL;
  // Later frames may have overwritten a dead local's tag.
  if (!dead && (!scc_is_tag(tag) || (uintptr_t)entry < start))
    return false;
  tag = scc_is_tag(tag) ? tag : -1;
  *local = (struct scc_object){.start = start,
                               .size = dead ? SCC_SIZE_FORGOTTEN : (uintptr_t)entry - start,
                               .tag_site = (uintptr_t)~(tag | SCC_TAG_FLAGS),
                               .kind = SCC_STACK,
                               .state = dead ? SCC_OUT_OF_SCOPE : SCC_LIVE,
                               .marked = !(tag & SCC_TAG_MARKED),
                               .nests = !(tag & SCC_TAG_NESTS),
                               .unconfirmed = true};
  return true;
}

void scc_flag_local(const struct scc_object *local) {
  int64_t flags = (local->marked ? SCC_TAG_MARKED : 0) | (local->nests ? SCC_TAG_NESTS : 0);
  int64_t tag = tag_of(local->start);
  if (scc_is_tag(tag))
    scc_set_entry(local->start - SCC_GRANULE, tag & ~flags);
}

bool scc_mark_plain_local(uintptr_t address) {
  enum { MOST_GRANULES = 64 };
  const int64_t *entry = scc_entry_address(address), end = *entry;
  for (const int64_t *last = entry - MOST_GRANULES; *entry == end && entry > last;)
    entry--;
  int64_t tag = *entry;
  if (!scc_is_end(end) || !scc_is_tag(tag) || !(tag & SCC_TAG_NESTS) || (int64_t)address > end)
    return false;
  if (tag & SCC_TAG_MARKED)
    scc_give_up(SCC_GIVE_UP_MARKED_OBJECT);
  *(int64_t *)entry = tag & ~SCC_TAG_MARKED;
  atomic_store_explicit(scc_mark_slot(end), end | SCC_FLEETING_MARK, memory_order_relaxed);
  return true;
}

bool scc_mirrors_live_local(const struct scc_object *mirror) {
  int64_t tag = tag_of(mirror->start);
  return scc_is_tag(tag) && !(tag & SCC_TAG_NESTS) && scc_entry(mirror->start) != SCC_DEAD_LOCAL;
}

// Not for the slow path, since it uses vector registers.
static void fill(uintptr_t start, uintptr_t end, int64_t entry) {
  __scc_fill(scc_entry_address(start), (end - start) / SCC_GRANULE, entry);
}

static void fill_around_deferred(uintptr_t start, uintptr_t end, int64_t entry) {
  fill(start, start + BYTES_NOT_DEFERRED, entry);
  scc_set_entry(end - SCC_GRANULE, entry);
}

void __scc_begin_local(int64_t tag, void *local, size_t size) {
  if ((intptr_t)size < 0) // Such a VLA has no room, so every access to it is an overflow.
    size = 0;
  const uintptr_t start = (uintptr_t)local, end = start + scc_padded_size(size);
  *scc_header_of(start) = (struct scc_local_header){start + size, tag};
  scc_set_entry(start - SCC_GRANULE, tag);
  if (end <= start + SHORTEST_TO_DEFER || scc_control.sites_not_to_defer & bit_for_site(tag)) {
    fill(start, end, (int64_t)(start + size));
  } else {
    fill_around_deferred(start, end, (int64_t)(start + size));
    fill(start + BYTES_NOT_DEFERRED, end - SCC_GRANULE, SCC_DEFERRED);
  }
}

// Where the granules of the live local at `start` end, or `start` if its entry shows none.
static uintptr_t padded_end(uintptr_t start) {
  int64_t entry = scc_entry(start);
  if (!scc_is_end(entry) || (uintptr_t)entry < start)
    return start;
  uintptr_t end = start + scc_padded_size((uintptr_t)entry - start);
  return scc_entry(end - 1) == entry ? end : run_end(start, entry);
}

static uintptr_t end_local(uintptr_t start) {
  scc_header_of(start)->cookie = 0;
  uintptr_t end = padded_end(start);
  if (end > start + SHORTEST_TO_DEFER && scc_entry(start + BYTES_NOT_DEFERRED) == SCC_DEFERRED)
    fill_around_deferred(start, end, SCC_DEAD_LOCAL);
  else
    fill(start, end, SCC_DEAD_LOCAL);
  return end;
}

void __scc_end_local(void *start) { end_local((uintptr_t)start); }

// Ends the local whose tag is in `granule`, if there is one that has not ended itself. Returns where
// its granules end, or 0.
static uintptr_t end_abandoned(uintptr_t granule) {
  int64_t tag = scc_entry(granule);
  if (!scc_is_tag(tag) || scc_header_of(granule + SCC_GRANULE)->cookie != (tag | SCC_TAG_FLAGS))
    return 0;
  return end_local(granule + SCC_GRANULE);
}

void __scc_release_stack(void *low, void *high) {
  for (uintptr_t granule = scc_round_up((uintptr_t)low, SCC_GRANULE);
       granule + SCC_GRANULE < (uintptr_t)high;)
    granule = scc_max(end_abandoned(granule), granule + SCC_GRANULE);
}

void __scc_landed(void) {
  // Nothing says how deep the lost frames went. What this misses fails its confirmation later.
  const uintptr_t longest_empty_stretch = 16384;
  if (scc_control.has_detached_frames)
    scc_note_landing();
  struct scc_range stack = scc_current_thread().stack;
  uintptr_t granule = scc_round_down(SCC_CALLER().sp, SCC_GRANULE);
  if (!scc_in_range(stack, granule))
    return;
  for (uintptr_t last_seen = granule;
       granule > stack.low + SCC_GRANULE && last_seen - granule < longest_empty_stretch;) {
    granule -= SCC_GRANULE;
    const int64_t entry = scc_entry(granule);
    const bool is_in_live_vla = entry == SCC_DEFERRED && last_seen == granule + SCC_GRANULE &&
                                scc_entry(last_seen) != SCC_DEAD_LOCAL;
    if (scc_is_end(entry) || is_in_live_vla || end_abandoned(granule))
      last_seen = granule;
  }
}
