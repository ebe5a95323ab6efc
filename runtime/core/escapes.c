#include "escapes.h"

#include "control.h"
#include "depot.h"
#include "marks.h"
#include "references.h"

static bool is_same(const struct scc_object *a, const struct scc_object *b) {
  return a->kind == b->kind && a->start == b->start;
}

// One past the end counts.
static bool points_into(const struct scc_object *object, uintptr_t address) {
  return scc_is_live(object) && address - object->start <= object->size;
}

static void mark_if_there(const struct scc_object *object) {
  if (object->state == SCC_LIVE)
    scc_mark(object);
}

// Such a base got here by a step too small to be marked, from one of the objects around it.
static void mark_neighbours(uintptr_t base, const struct scc_object *gap_owner) {
  struct scc_object next;
  scc_describe(base + SCC_MIN_GAP, &next);
  mark_if_there(gap_owner);
  if (next.kind != SCC_NO_OBJECT)
    mark_if_there(&next);
}

// Just past memory without a gap is the start of what follows; the pointer may be from either.
static bool steps_back_into_predecessor(const struct scc_access *escape,
                                        const struct scc_object *origin) {
  if (escape->base != origin->start || escape->address > escape->base)
    return false;
  struct scc_object before;
  scc_describe(escape->base - 1, &before);
  if (before.kind == SCC_NO_OBJECT || before.gapless) {
    if (points_into(&before, escape->address))
      return true;
    if (before.kind != SCC_NO_OBJECT)
      mark_if_there(&before);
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
  bool excused = scc_is_live(&target->object) && scc_is_marked(&target->object);
  bool in_other_object =
      scc_is_live(&target->object) && scc_contains(&target->object, escape->address);
  bool is_stray_reference = escape->use == SCC_REFERENCE && in_other_object && !excused &&
                            scc_control.options.detect_jumps;
  if (!is_stray_reference && (escape->use != SCC_STRICT_ESCAPE || excused)) {
    scc_mark(&origin->object);
    return true;
  }
  struct scc_report report = {
      .error = SCC_OVERFLOW, .object = origin->object, .neighbour = target->object};
  if (is_same(&origin->object, &target->object))
    report.neighbour = (struct scc_object){.kind = SCC_NO_OBJECT};
  if (!scc_confirm(escape, origin, target, &report))
    return false;
  if (is_stray_reference) {
    note_reference(escape, &report);
    scc_mark(&origin->object); // `&v[-1]` may be meant as a biased pointer.
  } else {
    scc_deliver(escape, &report);
  }
  return true;
}

void scc_judge_escape(const struct scc_access *escape) {
  struct scc_place origin, target;
  do {
    if (!scc_survey(escape->base, &origin) || points_into(&origin.object, escape->address) ||
        !scc_survey(escape->address, &target))
      return;
    if (origin.object.kind == SCC_NO_OBJECT) {
      if (target.object.kind != SCC_NO_OBJECT)
        mark_neighbours(escape->base, &origin.object);
      return;
    }
    if (!points_into(&origin.object, escape->base)) {
      mark_neighbours(escape->base, &origin.object);
      return;
    }
    if (steps_back_into_predecessor(escape, &origin.object))
      return;
  } while (!judge_departure(escape, &origin, &target));
}

static bool is_known_marked(int64_t entry) {
  return entry > SCC_LAST_CODE && *scc_mark_slot(entry) == (uint64_t)entry;
}

void scc_judge_rebase(uintptr_t to, uintptr_t from) {
  if (is_known_marked(scc_entry(to)) && is_known_marked(scc_entry(from)))
    return;
  struct scc_object new_home, old_home;
  scc_describe(to, &new_home);
  scc_describe(from, &old_home);
  // The distance may be added or subtracted. Nothing needs excusing if it leads out of a dead object.
  if (!is_same(&new_home, &old_home) && new_home.state == SCC_LIVE && old_home.state == SCC_LIVE) {
    scc_mark(&new_home);
    scc_mark(&old_home);
  }
}
