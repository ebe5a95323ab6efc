#include "witness.h"

#include "lookup/lookup.h"
#include "objects/registry.h"
#include "shared/shadow.h"

static struct scc_home home_of(uintptr_t start, uintptr_t end, enum scc_origin_kind kind,
                               uint64_t maker) {
  const struct scc_birth birth = *scc_birth_of(end);
  struct scc_home home = {start, end,   birth.salt, birth.salt ? birth.time : 0, scc_values.clock,
                          kind,  maker, false};
  if (scc_has_own_clock(&home)) {
    home.now = birth.is_enclosed ? 0 : home.now - home.born;
    home.born = 0;
  }
  return home;
}

static struct scc_large_home *large_home_at(uintptr_t end) {
  return (struct scc_large_home *)(scc_birth_of(end) + 1);
}

struct scc_home scc_find_home(uintptr_t address) {
  _Atomic uintptr_t *recent = &scc_values.large_ends[(address >> 18) * 0x9e3779b97f4a7c15 >> 56];
  const uintptr_t recent_end = scc_is_slot(address) ? 0 : *recent;
  if (address < recent_end) {
    const struct scc_large_home large = *large_home_at(recent_end);
    if (large.end == recent_end && large.start <= address)
      return home_of(large.start, large.end, SCC_FROM_BLOCK, large.maker);
  }
  // A local's entry leads to its birth, and that to its tag. This spares the search for its start.
  const int64_t end = scc_entry(address);
  if (scc_is_end(end)) {
    const uintptr_t start = (uintptr_t)end - scc_birth_of((uintptr_t)end)->size;
    const int64_t tag = scc_entry(start - SCC_GRANULE);
    if (start % SCC_GRANULE == 0 && start <= address && scc_is_tag(tag) && scc_entry(start) == end)
      return home_of(start, (uintptr_t)end, SCC_FROM_LOCAL, (uint64_t)~(tag | SCC_TAG_FLAGS));
  }
  struct scc_place place;
  const struct scc_object *object = &place.outer;
  if (scc_is_slot(address))
    scc_control.services.describe_slot(address, &place.outer);
  else if (end == SCC_UNKNOWN || end == SCC_DEAD_LOCAL)
    place.outer.kind = SCC_NO_OBJECT;
  else
    scc_look_up(address, &place, SCC_BRIEFLY);
  if (scc_is_live(object) && !object->gapless && object->kind == SCC_HEAP) {
    if (object->size >= SCC_LARGE_HOME && !scc_is_slot(address)) {
      *large_home_at(scc_end_of(object)) =
          (struct scc_large_home){object->start, scc_end_of(object), object->allocated_at};
      *recent = scc_end_of(object);
    }
    return home_of(object->start, scc_end_of(object), SCC_FROM_BLOCK, object->allocated_at);
  }
  if (scc_is_live(object) && object->unconfirmed)
    return home_of(object->start, scc_end_of(object), SCC_FROM_LOCAL, object->tag_site);
  const struct scc_range shared = {~scc_values.shared.inverted_low, scc_values.shared.high};
  return (struct scc_home){.end = SCC_ADDRESS_LIMIT,
                           .now = scc_values.clock,
                           .may_be_shared = shared.low <= address && address < shared.high};
}
