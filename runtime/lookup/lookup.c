#include "lookup.h"

#include "mend.h"
#include "objects/locals.h"
#include "objects/mirrors.h"
#include "objects/references.h"
#include "shared/handover.h"
#include "shared/shadow.h"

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

static void take_records(struct scc_record *outer, uintptr_t address, struct scc_place *place) {
  struct scc_record *inner = scc_innermost_record(outer, address);
  place->object = inner->object;
  place->outer = outer->object;
  const struct scc_node *poison = scc_tree_from(outer->poison, address);
  if (poison)
    place->poison = scc_max(poison->low, address);
  if (inner->object.gapless && !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    *cached_record(address) = inner;
}

// Returns whether the answer is stable.
static bool look_in_registry(uintptr_t address, struct scc_place *place,
                             const struct scc_reading *reading) {
  int64_t seen = scc_entry(address);
  struct scc_record *outer = scc_outermost_record(address);
  if (outer && scc_is_stale_mirror(outer))
    outer = 0;
  if (find_local_in(outer ? &outer->object : 0, address, place))
    return scc_is_stable(reading);
  if (outer)
    take_records(outer, address, place);
  if (!scc_is_stable(reading))
    return false;
  if (outer || !scc_in_slabs(address))
    scc_mend_shadow(address, seen, outer, reading);
  return true;
}

// Returns false if the slot has inner parts, which only the registry knows.
static bool look_in_slot(uintptr_t address, struct scc_place *place) {
  int64_t seen = scc_entry(address);
  struct scc_object slot;
  scc_control.services.describe_slot(address, &slot);
  take_object(place, &slot);
  if (slot.nests && scc_is_live(&slot))
    return false;
  if (!find_local_in(&slot, address, place) && scc_is_live(&slot) && address >= slot.start &&
      !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    scc_swap_entry(address, seen, (int64_t)scc_end_of(&slot));
  return true;
}

bool scc_look_up(uintptr_t address, struct scc_place *place, enum scc_patience patience) {
  struct scc_reading reading = scc_begin_reading();
  do {
    take_object(place, &(struct scc_object){.kind = SCC_NO_OBJECT});
    place->poison = UINTPTR_MAX;
    if (!scc_has_shadow(address) || (scc_is_slot(address) && look_in_slot(address, place)) ||
        look_in_registry(address, place, &reading))
      return true;
  } while (scc_read_again(&reading, patience));
  return false;
}

void scc_describe(uintptr_t address, struct scc_object *object) {
  SCC_HAND_OVER(describe(address, object));
  struct scc_place place;
  scc_look_up(address, &place, SCC_PATIENTLY);
  *object = place.object;
}
