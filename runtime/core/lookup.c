#include "lookup.h"

#include "locals.h"
#include "poison.h"
#include "references.h"
#include "registry.h"
#include "shadow.h"

enum { RECORD_CACHE_SIZE = 16384 };

static struct scc_record *_Atomic *cached_record(uintptr_t address) {
  return (struct scc_record * _Atomic *)SCC_RECORD_CACHE_ADDRESS + address / 8 % RECORD_CACHE_SIZE;
}

// Records are recycled but never unmapped, so a stale one is harmless to read.
uintptr_t scc_recall(uintptr_t base, uintptr_t address, size_t size) {
  const struct scc_record *record = *cached_record(base);
  if (!record || record->object.state != SCC_LIVE || record->children)
    return 0;
  const struct scc_object *object = &record->object;
  bool holds = scc_contains(object, base) && scc_contains(object, address) &&
               size <= scc_end_of(object) - address;
  for (const struct scc_record *outer = record; holds && outer; outer = outer->parent)
    holds = !outer->poison && !outer->object.unconfirmed;
  return holds ? scc_end_of(object) : 0;
}

// Under `ulimit -s unlimited` the libraries lie where some unused addresses have their shadow.
static bool has_shadow(uintptr_t address) {
  return address < SCC_ADDRESS_LIMIT &&
         !scc_in_range(scc_control.foreign, (uintptr_t)scc_entry_address(address));
}

// Compiled code may look a base up a gap's length further on (see SCC_POOLED_COUNT_ADDRESS). From
// argv's strings, which have no gaps, that must not find a neighbour's entry.
static bool stands_in_for_gap(uintptr_t granule) {
  if (scc_control.registry.registrations)
    return false;
  for (const struct scc_record *record = scc_record_from(granule - SCC_MIN_GAP);
       record && record->node.high <= granule; record = scc_record_from(record->node.high))
    if (scc_end_of(&record->object) + SCC_MIN_GAP > granule)
      return true;
  return false;
}

// What the shadow should hold for a granule in `parent`, poison aside.
static int64_t entry_for(struct scc_record *parent, uintptr_t granule) {
  uintptr_t granule_end = granule + SCC_GRANULE;
  struct scc_node *level = *scc_records_in(parent);
  struct scc_record *record = scc_as_record(scc_tree_overlap(level, granule, granule_end));
  if (!record)
    return parent ? (int64_t)scc_end_of(&parent->object) : SCC_UNKNOWN;
  bool shared = record->node.high < granule_end &&
                (!parent || scc_tree_overlap(level, record->node.high, granule_end));
  if (shared || record->object.start > granule || record->object.state != SCC_LIVE)
    return SCC_SPLIT;
  return entry_for(record, granule);
}

// Unknown memory may be another thread's stack, so its entries are swapped and not stored.
static void fill_entries(uintptr_t start, uintptr_t end, int64_t entry) {
  for (int64_t *next = scc_entry_address(start); start < end; start += SCC_GRANULE, next++) {
    if (*next != SCC_UNFILLED)
      continue;
    if (entry == SCC_UNKNOWN)
      __sync_bool_compare_and_swap(next, SCC_UNFILLED, entry);
    else
      *next = entry;
  }
}

// Fills the unfilled entries of one page of shadow, as far as they are the same for a whole object.
static void fill_page(uintptr_t span) {
  for (uintptr_t granule = span; granule < span + SCC_PAGE_SPAN;) {
    const struct scc_record *record = scc_record_from(granule);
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
      fill_entries(granule, end, entry);
    granule = scc_max(end, granule + SCC_GRANULE);
  }
}

// A walk through a large object would fault twice for each page of shadow, and leave a quarter of
// the object's size behind. So the shadow ahead is filled in one go, and that far behind released.
static void follow_walk(const struct scc_object *object, uintptr_t span) {
  const uintptr_t ahead = 32 * SCC_PAGE_SPAN, huge = (uintptr_t)64 << 20,
                  behind = (uintptr_t)8 << 20;
  if (object->state != SCC_LIVE || span < object->start + ahead ||
      span + ahead > scc_end_of(object) || scc_entry(span - 1) == SCC_UNFILLED ||
      scc_entry(span - ahead) == SCC_UNFILLED)
    return;
  scc_populate((uintptr_t)scc_entry_address(span), ahead / SCC_PAGE_SPAN * SCC_PAGE);
  fill_entries(span, span + ahead, (int64_t)scc_end_of(object));
  if (object->size >= huge && span - object->start >= behind + ahead)
    scc_clear_shadow(span - behind - ahead, span - behind);
}

static void mend_entry(uintptr_t address, int64_t seen, struct scc_record *outer) {
  uintptr_t granule = scc_round_down(address, SCC_GRANULE);
  if (seen == SCC_UNFILLED && !(outer && outer->object.nests)) {
    if (outer)
      follow_walk(&outer->object, scc_round_down(address, SCC_PAGE_SPAN));
    fill_page(scc_round_down(address, SCC_PAGE_SPAN));
  }
  int64_t entry = stands_in_for_gap(granule) ? SCC_SPLIT : entry_for(0, granule);
  if (outer && outer->poison)
    entry = scc_clip_to_poison(outer, granule, entry);
  if (!scc_awaits_reference(granule))
    __sync_bool_compare_and_swap(scc_entry_address(granule), seen, entry);
}

static struct scc_record *valid_outermost_record(uintptr_t address) {
  struct scc_record *record = scc_outermost_record(address);
  if (!record || !record->object.unconfirmed || scc_mirrors_live_local(&record->object))
    return record;
  scc_drop_record(record);
  return 0;
}

static void take_object(struct scc_place *place, const struct scc_object *object) {
  place->object = *object;
  place->outer = *object;
}

// A local can lie in any object, since a fiber's stack can. Its entry gives it away.
static bool find_local_in(const struct scc_object *owner, uintptr_t address,
                          struct scc_place *place) {
  struct scc_object local;
  if (owner && (owner->unconfirmed || owner->state != SCC_LIVE ||
                scc_entry(address) == (int64_t)scc_end_of(owner)))
    return false;
  if (!scc_find_local(address, &local))
    return false;
  take_object(place, &local);
  return true;
}

static void survey_registry(uintptr_t address, struct scc_place *place) {
  int64_t seen = scc_entry(address);
  struct scc_record *outer = valid_outermost_record(address);
  if (find_local_in(outer ? &outer->object : 0, address, place))
    return;
  if (outer) {
    struct scc_record *inner = scc_innermost_record(outer, address);
    place->object = inner->object;
    place->outer = outer->object;
    const struct scc_node *poison = scc_tree_from(outer->poison, address);
    if (poison)
      place->poison = scc_max(poison->low, address);
    if (inner->object.gapless && !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
      *cached_record(address) = inner;
  }
  if (outer || !scc_in_slabs(address))
    mend_entry(address, seen, outer);
}

// Returns false if the slot has inner parts, which only the registry knows.
static bool survey_slot(uintptr_t address, struct scc_place *place) {
  int64_t seen = scc_entry(address);
  struct scc_object slot;
  scc_control.services.describe_slot(address, &slot);
  take_object(place, &slot);
  if (slot.nests && scc_is_live(&slot))
    return false;
  if (!find_local_in(&slot, address, place) && scc_is_live(&slot) && address >= slot.start &&
      !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    __sync_bool_compare_and_swap(scc_entry_address(address), seen, (int64_t)scc_end_of(&slot));
  return true;
}

static bool is_slot(uintptr_t address) {
  return scc_in_slabs(address) && scc_control.services.describe_slot;
}

bool scc_survey(uintptr_t address, struct scc_place *place) {
  take_object(place, &(struct scc_object){.kind = SCC_NO_OBJECT});
  place->poison = UINTPTR_MAX;
  if (!has_shadow(address) || (is_slot(address) && survey_slot(address, place)))
    return true;
  if (!scc_lock_registry())
    return false;
  survey_registry(address, place);
  scc_unlock_registry();
  return true;
}

void scc_describe(uintptr_t address, struct scc_object *object) {
  struct scc_place place;
  scc_survey(address, &place);
  *object = place.object;
}

bool scc_has_owner(uintptr_t address) {
  if (scc_in_slabs(address) || !scc_lock_registry())
    return true;
  const struct scc_record *record = scc_outermost_record(address);
  bool owned = record && !record->object.unconfirmed;
  scc_unlock_registry();
  return owned;
}

struct scc_record *scc_record_to_nest_in(uintptr_t address) {
  struct scc_record *record = valid_outermost_record(address);
  if (record || !has_shadow(address))
    return record;
  struct scc_object object;
  if (is_slot(address))
    scc_control.services.describe_slot(address, &object);
  else if (!scc_find_local(address, &object))
    return 0;
  if (!scc_is_live(&object) || !scc_contains(&object, address))
    return 0;
  object.nests = true;
  if (object.unconfirmed)
    scc_flag_local(&object);
  else
    scc_control.services.flag_slot(&object);
  return scc_add_record(
      0, &object, (struct scc_range){object.start, object.start + scc_padded_size(object.size)});
}
