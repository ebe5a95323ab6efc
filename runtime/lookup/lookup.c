#include "lookup.h"

#include "mend.h"
#include "objects/locals.h"
#include "objects/mirrors.h"
#include "objects/poison.h"
#include "objects/references.h"
#include "recall.h"
#include "shared/shadow.h"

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
  place->poison = scc_next_poison(outer, address);
  if ((inner->object.gapless || outer->poison) &&
      !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    scc_remember(address, inner);
}

// The allocator's own memory may be an object to us, and is then the outer one.
static void take_loose_block(struct scc_record *block, const struct scc_record *outer,
                             uintptr_t address, struct scc_place *place) {
  place->object = block->object;
  if (outer && outer->object.kind != SCC_HEAP)
    place->outer.nests = true;
  else
    place->outer = place->object;
  if (!scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    scc_remember(address, block);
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
  struct scc_record *loose = scc_loose_block_near(address);
  if (loose && address - loose->node.low < loose->node.high - loose->node.low)
    take_loose_block(loose, outer, address, place);
  if (!scc_is_stable(reading))
    return false;
  if (loose) // Its thread keeps its entries up.
    return true;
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
  if (!find_local_in(&slot, address, place) && scc_is_live(&slot) &&
      !scc_awaits_reference(scc_round_down(address, SCC_GRANULE)))
    scc_swap_entry(address, seen, address < slot.start ? SCC_GAP : (int64_t)scc_end_of(&slot));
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
  // The writer has stopped, so the registry stands still. A half-made change may hide a record, but a
  // whole block or global that has been found is really there.
  const struct scc_object *found = &place->outer;
  return patience == SCC_PATIENTLY && scc_control.registry.changes == reading.changes &&
         (found->kind == SCC_HEAP || found->kind == SCC_GLOBAL || found->unconfirmed) &&
         !found->nests;
}

void scc_describe(uintptr_t address, struct scc_object *object) {
  struct scc_place place;
  scc_look_up(address, &place, SCC_PATIENTLY);
  *object = place.object;
}
