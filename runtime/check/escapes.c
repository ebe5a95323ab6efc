#include "escapes.h"

#include "deliver.h"
#include "departures.h"
#include "lookup/lookup.h"
#include "objects/locals.h"
#include "objects/marks.h"
#include "objects/references.h"
#include "shared/give_ups.h"
#include "shared/shadow.h"
#include "stacks/depot.h"

// A torn reading can miss a record or stop short of an inner one, but does not make one up.
static bool is_surely_innermost(const struct scc_object *object, uintptr_t address) {
  return scc_is_live(object) && scc_contains(object, address) && !object->nests;
}

// For an object that may need marking. If the answer cannot be trusted, it is marked to be safe.
static void find_object(uintptr_t address, struct scc_object *object) {
  struct scc_place place;
  if (!scc_look_up(address, &place, SCC_BRIEFLY) && !is_surely_innermost(&place.object, address))
    scc_put_off_mark(address);
  *object = place.object;
}

// One past the end counts.
static bool points_into(const struct scc_object *object, uintptr_t address) {
  return scc_is_live(object) && address - object->start <= object->size;
}

static enum scc_bias bias_of(const struct scc_object *object, uintptr_t pointer) {
  const uintptr_t lowest = object->start - scc_max(object->size, SCC_MIN_GAP);
  return pointer - lowest < object->start + scc_padded_size(object->size) - lowest ? SCC_NEAR
                                                                                   : SCC_FAR;
}

static void mark_origin(const struct scc_object *origin, const struct scc_access *escape) {
  scc_mark(origin, bias_of(origin, escape->address));
}

// `object` is what lies at `address`, and may be unknown memory.
static void mark_if_there(const struct scc_object *object, uintptr_t address, enum scc_bias bias) {
  if (object->kind == SCC_NO_OBJECT)
    scc_mark_unknown_memory_at(address);
  else if (object->state == SCC_LIVE)
    scc_mark(object, bias);
}

// Such a base got here by a step too small to be marked, from one of the objects around it.
static void mark_neighbours(const struct scc_access *escape, const struct scc_object *gap_owner) {
  const uintptr_t base = escape->base;
  struct scc_object next;
  find_object(base + SCC_MIN_GAP, &next);
  mark_if_there(gap_owner, base, bias_of(gap_owner, escape->address));
  if (next.kind != SCC_NO_OBJECT)
    mark_if_there(&next, base + SCC_MIN_GAP, bias_of(&next, escape->address));
}

// Just past memory without a gap is the start of what follows; the pointer may be from either.
static bool steps_back_into_predecessor(const struct scc_access *escape,
                                        const struct scc_object *origin) {
  if (escape->base != origin->start || escape->address > escape->base)
    return false;
  struct scc_object before;
  find_object(escape->base - 1, &before);
  if (before.kind == SCC_NO_OBJECT || before.gapless) {
    if (points_into(&before, escape->address)) {
      if (origin->kind == SCC_POOLED) // It may be a one-based array.
        mark_origin(origin, escape);
      return true;
    }
    if (before.kind != SCC_NO_OBJECT)
      mark_if_there(&before, escape->base - 1, bias_of(&before, escape->address));
  }
  return false;
}

static void note_reference(const struct scc_access *escape, const struct scc_report *report) {
  scc_note_reference(
      &(struct scc_stray_reference){.address = escape->address,
                                    .origin = report->object,
                                    .landing = report->neighbour,
                                    .bound_at = scc_record_check_stack(&escape->site->frame)});
}

// Returns false if it has to be judged again.
static bool judge_departure(const struct scc_access *escape, const struct scc_place *origin,
                            const struct scc_place *target) {
  bool excused = scc_is_live(&target->object) && target->object.marked;
  bool in_other_object =
      scc_is_live(&target->object) && scc_contains(&target->object, escape->address);
  bool is_stray_reference = escape->use == SCC_REFERENCE && in_other_object && !excused &&
                            scc_control.options.detect_jumps;
  if (!is_stray_reference && (escape->use != SCC_STRICT_ESCAPE || excused)) {
    if (target->object.kind == SCC_NO_OBJECT)
      scc_note_departure(escape->address, &origin->object);
    mark_origin(&origin->object, escape);
    return true;
  }
  struct scc_report report = {
      .error = SCC_OVERFLOW, .object = origin->object, .neighbour = target->object};
  if (scc_is_same_object(&origin->object, &target->object))
    report.neighbour = (struct scc_object){.kind = SCC_NO_OBJECT};
  if (!scc_confirm(escape, origin, target, &report))
    return false;
  if (is_stray_reference) {
    note_reference(escape, &report);
    mark_origin(&origin->object, escape); // `&v[-1]` may be meant as a biased pointer.
  } else {
    scc_deliver(escape, &report);
  }
  return true;
}

// Returns false if it has to be judged again.
static bool judge_once(const struct scc_access *escape) {
  // Only a strict escape can be an error in itself, and must then wait to be sure.
  enum scc_patience patience = escape->use == SCC_STRICT_ESCAPE ? SCC_PATIENTLY : SCC_BRIEFLY;
  struct scc_place origin, target;
  bool stable = scc_look_up(escape->base, &origin, SCC_BRIEFLY);
  if (points_into(&origin.object, escape->address) && (stable || !origin.object.nests))
    return true;
  stable = stable || scc_look_up(escape->base, &origin, patience);
  stable &= scc_look_up(escape->address, &target, patience);
  if (!stable && !is_surely_innermost(&origin.object, escape->base))
    scc_put_off_mark(escape->base);
  if (points_into(&origin.object, escape->address))
    return true;

  if (!points_into(&origin.object, escape->base)) {
    if (origin.object.kind != SCC_NO_OBJECT || target.object.kind != SCC_NO_OBJECT)
      mark_neighbours(escape, &origin.object);
    return true;
  }
  if (steps_back_into_predecessor(escape, &origin.object))
    return true;
  if (stable)
    return judge_departure(escape, &origin, &target);
  mark_origin(&origin.object, escape);
  return true;
}

void scc_judge_escape(const struct scc_access *escape) {
  enum { MOST_ROUNDS = 64 };
  for (int round = 0; round < MOST_ROUNDS; round++)
    if (judge_once(escape))
      return;
  scc_give_up(SCC_GIVE_UP_RESTLESS_STACK);
}

// An object that has a record is marked by the check against that.
void scc_judge_escape_from(const struct scc_object *bound, uintptr_t pointer) {
  if (points_into(bound, pointer) || scc_is_in_marked_range(bound->start))
    return;
  struct scc_object around;
  find_object(bound->start, &around);
  if (around.kind == SCC_NO_OBJECT)
    scc_mark_unknown_range((struct scc_range){bound->start, scc_end_of(bound) + !bound->size});
}

static bool is_known_marked(uintptr_t address, int64_t entry) {
  return entry == SCC_UNKNOWN ? scc_is_in_marked_range(address) : scc_is_cached_as_marked(entry);
}

void scc_judge_rebase(uintptr_t to, uintptr_t from) {
  // The optimiser moves `values - keys` ahead of `if (values)`. A pointer from null may go anywhere as it is.
  if (!to || !from) {
    if (scc_entry(0) == SCC_UNFILLED) // So that an empty vector's size does not come here again.
      find_object(0, &(struct scc_object){0});
    return;
  }
  // Locals are new at each call, so marking them must be cheap.
  const int64_t to_end = scc_entry(to), from_end = scc_entry(from);
  if (to_end != from_end && scc_is_end(to_end) && scc_is_end(from_end) &&
      (is_known_marked(to, to_end) || scc_mark_plain_local(to)) &&
      (is_known_marked(from, from_end) || scc_mark_plain_local(from)))
    return;
  if (is_known_marked(to, to_end) && is_known_marked(from, from_end))
    return;
  struct scc_object new_home, old_home;
  find_object(to, &new_home);
  find_object(from, &old_home);
  // The distance may be added or subtracted. Nothing needs excusing if it leads out of a dead object.
  if (!scc_is_same_object(&new_home, &old_home) && new_home.state == SCC_LIVE &&
      old_home.state == SCC_LIVE) {
    mark_if_there(&new_home, to, SCC_FAR);
    mark_if_there(&old_home, from, SCC_FAR);
  }
}
