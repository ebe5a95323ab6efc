#include "witness.h"

#include "lookup/lookup.h"
#include "objects/registry.h"
#include "shared/shadow.h"

static struct scc_home home_of(uintptr_t start, uintptr_t end, enum scc_origin_kind kind,
                               uint64_t maker) {
  const struct scc_birth birth = *scc_birth_of(end);
  return (struct scc_home){start, end, birth.salt, birth.salt ? birth.time : 0, kind, maker};
}

struct scc_home scc_find_home(uintptr_t address) {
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
  if (scc_is_live(object) && !object->gapless && object->kind == SCC_HEAP)
    return home_of(object->start, scc_end_of(object), SCC_FROM_BLOCK, object->allocated_at);
  if (scc_is_live(object) && object->unconfirmed)
    return home_of(object->start, scc_end_of(object), SCC_FROM_LOCAL, object->tag_site);
  return (struct scc_home){.end = SCC_ADDRESS_LIMIT};
}
