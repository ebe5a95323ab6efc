#include "mapping_records.h"

#include "objects/marks.h"
#include "objects/registry.h"
#include "uninitialized/values.h"

static _Atomic long mapping_count;
// Under the registry's lock.
static struct scc_node *segments;
static struct scc_range cuts = {UINTPTR_MAX, 0}; // spans all that was cut from a surviving mapping

size_t scc_mapping_count(void) { return mapping_count > 0 ? (size_t)mapping_count : 0; }

static bool is_mapping(const struct scc_record *record) {
  return record && record->object.kind == SCC_MAPPING;
}

static void add_mapping(struct scc_object mapping, uintptr_t start, uintptr_t end) {
  mapping.start = start;
  // Parsers count on the zeros between a file's end and its last page's.
  mapping.size = (mapping.file_hash ? scc_round_up(end, SCC_PAGE) : end) - start;
  // Only a kernel-placed mapping has a hole after it, and even that may be filled behind our back.
  mapping.gapless = mapping.size % SCC_PAGE == 0;
  mapping.nests = false;
  mapping_count++;
  scc_add_record(0, &mapping, scc_pages_of(start, mapping.size));
}

static struct scc_object take_mapping(struct scc_record *record) {
  struct scc_object mapping = record->object;
  mapping_count--;
  scc_remove_record(record);
  return mapping;
}

// Such as a guard page in a heap block.
static bool is_in_other_object(struct scc_range pages) {
  const struct scc_record *record = scc_outermost_record(pages.low);
  return scc_in_slabs(pages.low) || (record && !is_mapping(record) &&
                                     scc_is_live(&record->object) && !record->object.unconfirmed);
}

static void erase(struct scc_range pages) {
  for (struct scc_record *record = scc_record_from(pages.low);
       record && record->node.low < pages.high;) {
    uintptr_t next = record->node.high;
    if (is_mapping(record)) {
      struct scc_object old = take_mapping(record);
      // A pointer to the old start may still be used to reach what is left, and the other way round.
      old.marked |= scc_end_of(&old) > pages.high;
      if (old.start < pages.low || scc_end_of(&old) > pages.high)
        cuts = (struct scc_range){scc_min(cuts.low, pages.low), scc_max(cuts.high, pages.high)};
      if (old.start < pages.low)
        add_mapping(old, old.start, pages.low);
      if (scc_end_of(&old) > pages.high)
        add_mapping(old, pages.high, scc_end_of(&old));
    }
    record = scc_record_from(next);
  }
  scc_forget_range(pages);
}

// Widens `whole` over the mapping at `address`, if there is one.
static void absorb(struct scc_object *whole, uintptr_t address) {
  const struct scc_record *record = scc_outermost_record(address);
  if (!is_mapping(record))
    return;
  uintptr_t start = scc_min(whole->start, record->object.start);
  uintptr_t end = scc_max(scc_end_of(whole), scc_end_of(&record->object));
  bool marked = whole->marked || record->object.marked;
  *whole = record->object;
  whole->start = start;
  whole->size = end - start;
  whole->marked = marked;
}

static void replace(struct scc_range pages, const struct scc_object *mapping) {
  if (is_in_other_object(pages))
    return;
  erase(pages);
  if (mapping && mapping->kind == SCC_MAPPING)
    add_mapping(*mapping, mapping->start, scc_end_of(mapping));
  else if (mapping && pages.low < cuts.high && pages.high > cuts.low)
    scc_mark_unknown_range(pages);
}

static void forget_values(struct scc_range pages) {
  if (scc_tracks_values())
    scc_forget_values(pages);
}

void scc_note_fresh_pages(struct scc_range pages, const struct scc_object *mapping) {
  forget_values(pages);
  if (!scc_lock_registry())
    return;
  replace(pages, mapping);
  scc_unlock_registry();
}

void scc_note_placed_pages(struct scc_range pages) {
  forget_values(pages);
  if (!scc_lock_registry())
    return;
  const struct scc_record *around = scc_outermost_record(pages.low);
  bool is_inside = is_mapping(around) && around->node.high >= pages.high;
  if (!is_in_other_object(pages) && !(is_inside && scc_end_of(&around->object) >= pages.high)) {
    struct scc_object whole = {.start = pages.low, .size = pages.high - pages.low};
    absorb(&whole, is_inside ? pages.low : pages.low - 1);
    if (!is_inside)
      absorb(&whole, pages.high);
    // Pages that refill a cut may be reached from any part of the mapping that they were cut from.
    whole.marked |= !is_inside && pages.low < cuts.high && pages.high > cuts.low;
    replace(scc_pages_of(whole.start, whole.size), &whole);
  }
  scc_unlock_registry();
}

struct scc_object scc_mapping_at(uintptr_t page) {
  struct scc_object mapping = {.kind = SCC_NO_OBJECT};
  if (!scc_lock_registry())
    return mapping;
  const struct scc_record *record = scc_outermost_record(page);
  if (is_mapping(record))
    mapping = record->object;
  scc_unlock_registry();
  return mapping;
}

void scc_withdraw_pages(struct scc_range pages) {
  if (pages.low < pages.high)
    scc_note_fresh_pages(pages, 0);
}

void scc_restore_pages(const struct scc_object *mapping, struct scc_range pages, uintptr_t end) {
  if (!scc_lock_registry())
    return;
  struct scc_object whole = *mapping;
  whole.start = pages.low;
  whole.size = 0;
  if (mapping->kind == SCC_MAPPING && mapping->start < pages.low)
    absorb(&whole, pages.low - 1);
  whole.size = end - whole.start;
  if (scc_end_of(mapping) > pages.high) {
    whole.marked = true; // As erase has it.
    if (scc_round_up(end, SCC_PAGE) == pages.high)
      absorb(&whole, pages.high);
  }
  replace(scc_pages_of(whole.start, whole.size), &whole);
  scc_unlock_registry();
}

static void drop_segment(struct scc_node *segment) {
  scc_tree_remove(&segments, segment);
  scc_give_spare(&scc_control.registry.spare_nodes, segment);
}

void scc_remember_segment(struct scc_range pages) {
  if (pages.low == pages.high || !scc_lock_registry())
    return;
  for (struct scc_node *old; (old = scc_tree_overlap(segments, pages.low, pages.high));)
    drop_segment(old);
  struct scc_node *segment = scc_take_spare(&scc_control.registry.spare_nodes, sizeof *segment);
  segment->low = pages.low;
  segment->high = pages.high;
  scc_tree_insert(&segments, segment);
  scc_unlock_registry();
}

struct scc_range scc_take_segment(uintptr_t start) {
  struct scc_range pages = {start, start};
  if (!scc_lock_registry())
    return pages;
  struct scc_node *segment = scc_tree_find(segments, start);
  if (segment && segment->low == start) {
    pages.high = segment->high;
    drop_segment(segment);
  }
  scc_unlock_registry();
  return pages;
}
