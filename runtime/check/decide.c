#include "decide.h"

#include <scc/abi.h>

static bool holds(const struct scc_object *object, const struct scc_place *place,
                  const struct scc_access *access) {
  return scc_is_live(object) && scc_contains(object, access->address) &&
         access->size <= scc_limit_of(object, place) - access->address;
}

// A pointer just past memory without a gap is also the start of whatever follows.
static bool may_belong_to_predecessor(const struct scc_access *access,
                                      const struct scc_evidence *evidence) {
  const struct scc_object *before = &evidence->predecessor, *target = &evidence->target.object;
  if (!scc_steps_back_from_start(access, &evidence->origin.object))
    return false;
  if (before->kind == SCC_NO_OBJECT)
    return target->kind == SCC_NO_OBJECT;
  return before->gapless && scc_end_of(before) == access->base && before->start == target->start;
}

// Common symbols, the system's heap blocks and argv's strings have no gaps, so a step too small to
// be marked can take a pointer from one into the next. Compiled code marks such steps for pools.
static bool may_have_stepped_over(const struct scc_access *access, const struct scc_object *from,
                                  const struct scc_object *to) {
  // Compiled code passes a global that it names as a base one byte in.
  bool is_at_start = access->base <= from->start + (from->kind == SCC_GLOBAL);
  return from->gapless && from->kind != SCC_POOLED && !is_at_start && to->kind != SCC_NO_OBJECT &&
         access->base + SCC_MIN_GAP - to->start <= to->size + 2 * (size_t)SCC_MIN_GAP;
}

static bool is_target_marked(const struct scc_evidence *evidence) {
  const struct scc_place *target = &evidence->target;
  return target->object.kind == SCC_NO_OBJECT ? evidence->unknown_is_marked
                                              : target->object.marked || target->outer.marked;
}

static bool stays_in_origin(const struct scc_access *access, const struct scc_evidence *evidence) {
  return scc_is_in_live_object(&evidence->origin, access->base) &&
         holds(&evidence->origin.object, &evidence->target, access);
}

// Rules 2 and 3, for an access that is valid where it lands, but not inside its base's object.
static bool may_reach(const struct scc_access *access, const struct scc_evidence *evidence) {
  return !scc_is_in_live_object(&evidence->origin, access->base) || is_target_marked(evidence) ||
         may_belong_to_predecessor(access, evidence) ||
         may_have_stepped_over(access, &evidence->origin.object, &evidence->target.object);
}

// A pointer from outside an arena may treat it as raw memory, across the pooled objects in it.
static bool reaches_into_arena(const struct scc_access *access,
                               const struct scc_evidence *evidence) {
  const struct scc_place *target = &evidence->target;
  return evidence->origin.outer.start != target->outer.start && target->outer.nests &&
         holds(&target->outer, target, access) && may_reach(access, evidence);
}

static bool overhangs_harmlessly(const struct scc_access *access,
                                 const struct scc_evidence *evidence) {
  return access->use == SCC_VECTOR_READ &&
         (scc_is_in_live_object(&evidence->target, access->address) ||
          evidence->ends_in_live_object);
}

// For an error that the object at the address explains by itself.
static void blame_target(const struct scc_access *access, const struct scc_place *target,
                         struct scc_report *report) {
  const struct scc_object *object = &target->object;
  report->error = SCC_OVERFLOW;
  report->object = *object;
  if (object->state != SCC_LIVE && object->state != SCC_VACANT &&
      (object->size == SCC_SIZE_FORGOTTEN || scc_contains(object, access->address))) {
    report->error = SCC_DEAD_USE;
  } else if (target->poison < scc_end_of(object) &&
             target->poison - access->address < access->size) {
    report->error = SCC_DEAD_USE;
    report->neighbour = *object;
    report->object = (struct scc_object){.start = target->poison, .kind = SCC_POISONED};
  }
}

static bool is_valid_where_it_lands(const struct scc_access *access,
                                    const struct scc_place *target) {
  return target->object.kind == SCC_NO_OBJECT || holds(&target->object, target, access);
}

bool scc_reaches_other_marked_object(const struct scc_access *access,
                                     const struct scc_evidence *evidence) {
  return !scc_is_same_object(&evidence->origin.object, &evidence->target.object) &&
         is_valid_where_it_lands(access, &evidence->target) && is_target_marked(evidence);
}

bool scc_find_error(const struct scc_access *access, const struct scc_evidence *evidence,
                    struct scc_report *report) {
  if (stays_in_origin(access, evidence) || reaches_into_arena(access, evidence))
    return false;
  const struct scc_object *origin = &evidence->origin.object, *target = &evidence->target.object;
  bool lands_well = is_valid_where_it_lands(access, &evidence->target);
  if (lands_well ? may_reach(access, evidence) : overhangs_harmlessly(access, evidence))
    return false;

  bool touches_origin =
      access->address <= scc_end_of(origin) && access->address + access->size >= origin->start;
  report->jumped = lands_well && !(touches_origin && origin->kind == SCC_POOLED);
  if (report->jumped && !evidence->detect_jumps)
    return false;

  bool same = scc_is_same_object(origin, target);
  // A marked target may well be where the pointer came from.
  bool left_origin =
      scc_is_in_live_object(&evidence->origin, access->base) && !same && !target->marked;
  if (!left_origin && !lands_well) {
    blame_target(access, &evidence->target, report);
    return true;
  }
  report->error = SCC_OVERFLOW;
  report->object = *origin;
  if (!same)
    report->neighbour = *target;
  return true;
}
