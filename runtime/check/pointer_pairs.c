// Pointers that are compared or subtracted must be in one object, under detect_invalid_pointer_pairs.
#include "lookup/frames.h"
#include "lookup/lookup.h"
#include "report/report.h"
#include "shared/shadow.h"

// One past the end counts. Pooled objects do not, since their allocator works across them.
static struct scc_object owner_of(uintptr_t pointer, const struct scc_frame *site) {
  struct scc_place place;
  if (!scc_look_up(pointer, &place, SCC_PATIENTLY) ||
      (place.outer.unconfirmed && !scc_confirm_local(&place.outer, pointer, site)))
    return (struct scc_object){.kind = SCC_NO_OBJECT};
  return place.outer;
}

static bool spans(const struct scc_object *object, uintptr_t low, uintptr_t high) {
  return scc_is_live(object) && object->start <= low && high <= scc_end_of(object);
}

void __scc_check_pointer_pair(const void *one, const void *other) {
  const size_t level = scc_control.options.detect_invalid_pointer_pairs;
  const uintptr_t low = scc_min((uintptr_t)one, (uintptr_t)other);
  const uintptr_t high = scc_max((uintptr_t)one, (uintptr_t)other);
  if (!level || low == high || (!low && level == 1) ||
      (scc_is_end(scc_entry(low)) && high <= (uintptr_t)scc_entry(low)))
    return;
  const struct scc_frame site = SCC_CALLER();
  const struct scc_report report = {.error = SCC_INVALID_POINTER_PAIR,
                                    .site = site,
                                    .address = (uintptr_t)one,
                                    .other = (uintptr_t)other,
                                    .object = owner_of((uintptr_t)one, &site),
                                    .neighbour = owner_of((uintptr_t)other, &site)};
  const struct scc_object *a = &report.object, *b = &report.neighbour;
  // Memory without gaps may be one region to the program, and so may memory that we do not know.
  const bool may_be_one = (!a->kind || a->gapless) && (!b->kind || b->gapless);
  if (!may_be_one && !spans(a, low, high) && !spans(b, low, high))
    scc_report(&report);
}
