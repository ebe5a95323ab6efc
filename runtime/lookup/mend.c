// A writer clears the shadow of what it changes. So an entry is written first, and taken back if a
// writer turns out to have been at work meanwhile. Should that be cut short, the stale entry can hide
// an error but never cause a report.
#include "mend.h"

#include "objects/mirrors.h"
#include "objects/poison.h"
#include "objects/references.h"
#include "shared/shadow.h"

// The lowest outermost record that ends above `address` and still counts.
static const struct scc_record *current_record_from(uintptr_t address) {
  const struct scc_record *record = scc_record_from(address);
  while (record && scc_is_stale_mirror(record) && record->node.high > address) {
    address = record->node.high;
    record = scc_record_from(address);
  }
  return record;
}

// Compiled code may look a base up a gap's length further on (see SCC_GAPLESS_FLAG_ADDRESS). From
// argv's strings, which have no gaps, that must not find a neighbour's entry.
static bool stands_in_for_gap(uintptr_t granule) {
  if (scc_control.has_gapless_object)
    return false;
  for (uintptr_t from = granule - SCC_MIN_GAP; from < granule;) {
    const struct scc_record *record = current_record_from(from);
    if (!record || record->node.high > granule)
      break;
    if (scc_end_of(&record->object) + SCC_MIN_GAP > granule)
      return true;
    from = scc_max(record->node.high, from + 1);
  }
  return false;
}

// What the shadow should hold for a granule, poison aside.
static int64_t entry_for(uintptr_t granule) {
  uintptr_t granule_end = granule + SCC_GRANULE;
  const struct scc_record *parent = 0, *record = current_record_from(granule);
  while (record && record->node.low < granule_end) {
    struct scc_node *siblings = parent ? parent->children : scc_control.registry.records;
    bool shared = record->node.high < granule_end &&
                  scc_tree_overlap(siblings, record->node.high, granule_end);
    if (record->node.low <= granule && record->object.start >= granule_end && !parent)
      return SCC_GAP;
    if (shared || record->object.start > granule || record->object.state != SCC_LIVE)
      return SCC_SPLIT;
    parent = record;
    record = scc_as_record(scc_tree_from(parent->children, granule));
  }
  return parent ? (int64_t)scc_end_of(&parent->object) : SCC_UNKNOWN;
}

static void take_back_if_stale(uintptr_t start, uintptr_t end, int64_t entry,
                               const struct scc_reading *reading) {
  atomic_thread_fence(memory_order_seq_cst);
  if (!scc_is_stable(reading))
    for (; start < end; start += SCC_GRANULE)
      scc_swap_entry(start, entry, SCC_UNFILLED);
}

// Unknown memory may be another thread's stack, so its entries are swapped and not stored.
static void fill_entries(uintptr_t start, uintptr_t end, int64_t entry,
                         const struct scc_reading *reading) {
  if (start >= end || !scc_is_stable(reading))
    return;
  const bool is_alone = scc_control.sees_all_memory && !scc_control.threads_created;
  int64_t *next = scc_entry_address(start);
  for (uintptr_t granule = start; granule < end; granule += SCC_GRANULE, next++) {
    if (*next != SCC_UNFILLED)
      continue;
    if (entry == SCC_UNKNOWN && !is_alone)
      __sync_bool_compare_and_swap(next, SCC_UNFILLED, entry);
    else
      *next = entry;
  }
  take_back_if_stale(start, end, entry, reading);
}

// Fills the unfilled entries from `granule` to the end of its page of shadow, as far as they are the same
// for a whole object. Each step searches the registry, so a crowd of small objects is left alone.
static void fill_page_from(uintptr_t granule, const struct scc_reading *reading) {
  enum { MOST_STEPS = 4 };
  const uintptr_t span = scc_round_down(granule, SCC_PAGE_SPAN);
  for (int steps = 0; granule < span + SCC_PAGE_SPAN && steps < MOST_STEPS; steps++) {
    const struct scc_record *record = current_record_from(granule);
    uintptr_t end = record ? record->node.low : UINTPTR_MAX;
    int64_t entry = SCC_UNKNOWN;
    if (end < granule + SCC_GRANULE) {
      const struct scc_object *object = &record->object;
      bool uniform = object->start <= granule && object->state == SCC_LIVE && !object->nests;
      entry = uniform ? (int64_t)scc_end_of(object) : SCC_UNFILLED;
      end = object->start > granule ? object->start : record->node.high;
    }
    end = stands_in_for_gap(granule)
              ? granule
              : scc_min(scc_round_down(end, SCC_GRANULE), span + SCC_PAGE_SPAN);
    if (entry != SCC_UNFILLED)
      fill_entries(granule, end, entry, reading);
    granule = scc_max(end, granule + SCC_GRANULE);
  }
}

static bool shows_only(int64_t entry, uintptr_t start, uintptr_t end) {
  for (const int64_t *next = scc_entry_address(start); next < scc_entry_address(end); next++)
    if (*next != entry)
      return false;
  return true;
}

// A walk through much memory would fault twice for each page of shadow, and leave a quarter of the
// memory's size behind. So the shadow ahead is filled in one go, and that far behind released. All of
// `stretch` has the same `entry`.
static void follow_walk(struct scc_range stretch, int64_t entry, uintptr_t span,
                        const struct scc_reading *reading) {
  const uintptr_t ahead = 32 * SCC_PAGE_SPAN, huge = (uintptr_t)64 << 20,
                  behind = (uintptr_t)8 << 20;
  if (span < stretch.low + ahead || span + ahead > stretch.high || scc_entry(span - 1) != entry ||
      scc_entry(span - ahead) != entry || !scc_is_stable(reading))
    return;
  scc_populate((uintptr_t)scc_entry_address(span), ahead / SCC_PAGE_SPAN * SCC_PAGE);
  fill_entries(span, span + ahead, entry, reading);
  if (stretch.high - stretch.low >= huge && span - stretch.low >= behind + ahead &&
      shows_only(entry, span - behind - ahead, span - behind) && scc_is_stable(reading))
    scc_clear_shadow(span - behind - ahead, span - behind);
}

// Once a sixteenth of a large object's shadow has been asked for, the rest comes in larger pieces.
static void fill_around(struct scc_range stretch, int64_t entry, uintptr_t span,
                        const struct scc_reading *reading) {
  const uintptr_t piece = 16 * SCC_PAGE_SPAN, start = scc_round_down(span, piece);
  if (start < stretch.low || start + piece > stretch.high)
    return;
  struct scc_demand *demand =
      &scc_control.registry.demands[(uint64_t)entry * 0x9e3779b97f4a7c15 >> (64 - SCC_DEMAND_BITS)];
  *demand = (struct scc_demand){entry, demand->end == entry ? demand->pages + 1 : 1};
  if (demand->pages * piece < stretch.high - stretch.low || !scc_is_stable(reading))
    return;
  scc_populate((uintptr_t)scc_entry_address(start), piece / SCC_PAGE_SPAN * SCC_PAGE);
  fill_entries(start, start + piece, entry, reading);
}

static void fill_ahead_of_need(const struct scc_record *outer, uintptr_t span,
                               const struct scc_reading *reading) {
  if (outer) {
    struct scc_object object = outer->object;
    struct scc_range bytes = {object.start, scc_end_of(&object)};
    if (object.state != SCC_LIVE)
      return;
    follow_walk(bytes, (int64_t)bytes.high, span, reading);
    if (scc_entry(span + SCC_PAGE_SPAN) == SCC_UNFILLED)
      fill_around(bytes, (int64_t)bytes.high, span, reading);
  } else {
    // Nothing says where unknown memory begins, but the entries behind a walk vouch for it.
    const struct scc_record *next = scc_record_from(span);
    uintptr_t end = next ? next->node.low : SCC_ADDRESS_LIMIT;
    end = span < SCC_SLABS_ADDRESS ? scc_min(end, SCC_SLABS_ADDRESS) : end;
    follow_walk((struct scc_range){0, end}, SCC_UNKNOWN, span, reading);
  }
}

void scc_mend_shadow(uintptr_t address, int64_t seen, const struct scc_record *outer,
                     const struct scc_reading *reading) {
  uintptr_t granule = scc_round_down(address, SCC_GRANULE);
  // The one entry comes first: a busy registry may leave no time for the page.
  int64_t entry = stands_in_for_gap(granule) ? SCC_SPLIT : entry_for(granule);
  const struct scc_poison_map *poison = outer ? outer->poison : 0;
  if (poison)
    entry = scc_clip_to_poison(poison, granule, entry);
  if (entry != seen && !scc_awaits_reference(granule) && scc_is_stable(reading) &&
      scc_swap_entry(granule, seen, entry))
    take_back_if_stale(granule, granule + SCC_GRANULE, entry, reading);

  if (seen != SCC_UNFILLED || (outer && outer->object.nests))
    return;
  const uintptr_t span = scc_round_down(address, SCC_PAGE_SPAN);
  fill_ahead_of_need(outer, span, reading);
  if (outer)
    fill_page_from(scc_max(span, scc_round_down(outer->object.start, SCC_GRANULE)), reading);
  else
    fill_page_from(current_record_from(span) == current_record_from(granule) ? span : granule,
                   reading);
}
