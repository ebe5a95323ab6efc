#include "decide.h"

#include "base/sys.h"
#include "reach.h"

static bool holds(const struct scc_object *object, const struct scc_place *place,
                  const struct scc_access *access) {
  return scc_is_live(object) && scc_contains(object, access->address) &&
         access->size <= scc_limit_of(object, place) - access->address;
}

static bool is_valid_where_it_lands(const struct scc_access *access,
                                    const struct scc_place *target) {
  return target->object.kind == SCC_NO_OBJECT || holds(&target->object, target, access);
}

static bool is_marked(const struct scc_place *place) {
  return place->object.marked || place->outer.marked;
}

static bool is_within_reach(const struct scc_access *access, const struct scc_evidence *evidence) {
  const struct scc_object *origin = &evidence->origin.object, *target = &evidence->target.object;
  const int64_t target_end = target->kind ? (int64_t)scc_end_of(target) : SCC_UNKNOWN;
  if (!scc_is_in_live_object(&evidence->origin, access->base))
    return scc_may_reach(access->base, INT64_MIN, target_end); // As for freed memory.
  // The last object in an arena shares its end, and is another object all the same.
  return (int64_t)scc_end_of(origin) != target_end &&
         scc_may_reach(access->base, (int64_t)scc_end_of(origin), target_end);
}

// An object's start is also the end of the unknown memory before it.
static bool may_end_unknown_memory(const struct scc_access *access,
                                   const struct scc_evidence *evidence) {
  return scc_steps_back_from_start(access, &evidence->origin.object) &&
         evidence->predecessor.kind == SCC_NO_OBJECT &&
         evidence->target.object.kind == SCC_NO_OBJECT;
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

// For an access that is valid where it lands, but not inside its base's object.
static enum scc_verdict judge_jump(const struct scc_access *access,
                                   const struct scc_evidence *evidence) {
  if (is_within_reach(access, evidence))
    return SCC_WITHIN_REACH;
  if (is_marked(&evidence->target))
    return SCC_TARGET_IS_MARKED;
  if (may_end_unknown_memory(access, evidence) ||
      may_have_stepped_over(access, &evidence->origin.object, &evidence->target.object))
    return SCC_BASE_MAY_BE_NEIGHBOURS;
  return SCC_WRONG;
}

// A pointer from outside an arena may treat it as raw memory, across the pooled objects in it.
static bool reaches_into_arena(const struct scc_access *access,
                               const struct scc_evidence *evidence) {
  const struct scc_place *target = &evidence->target;
  return evidence->origin.outer.start != target->outer.start && target->outer.nests &&
         holds(&target->outer, target, access) && judge_jump(access, evidence) != SCC_WRONG;
}

// Unchecked code cannot say no_sanitize, and nothing tells the runtime about its frames or allocators.
static enum scc_verdict judge_library(const struct scc_access *access,
                                      const struct scc_evidence *evidence) {
  const struct scc_place *target = &evidence->target;
  const struct scc_object *outer = &target->outer;
  if (target->poison != UINTPTR_MAX && target->poison - access->address < access->size)
    return SCC_WRONG;
  // An allocator clears and copies memory that it has not handed out.
  if (outer->kind == SCC_NO_OBJECT || holds(outer, target, access))
    return SCC_ACROSS_ARENA;
  // Libraries run across neighbouring mappings and argv's strings, and use the rest of a last page.
  if (outer->gapless ||
      (outer->kind != SCC_HEAP && outer->kind != SCC_STACK && outer->kind != SCC_GLOBAL))
    return SCC_LIBRARY_LEFT_OBJECT;
  // A longjmp leaves locals behind, but a later buffer is unlikely to start just where one did.
  return evidence->is_on_other_stack && access->address != outer->start ? SCC_LOCAL_MAY_BE_GONE
                                                                        : SCC_WRONG;
}

static enum scc_verdict find_excuse(const struct scc_access *access,
                                    const struct scc_evidence *evidence) {
  const struct scc_place *origin = &evidence->origin, *target = &evidence->target;
  if (scc_is_in_live_object(origin, access->base) && holds(&origin->object, target, access))
    return SCC_INSIDE_OWN_OBJECT;
  if (reaches_into_arena(access, evidence))
    return SCC_ACROSS_ARENA;
  if (is_valid_where_it_lands(access, target))
    return judge_jump(access, evidence);
  if (access->use == SCC_VECTOR_READ &&
      (scc_is_in_live_object(target, access->address) || evidence->ends_in_live_object))
    return SCC_VECTOR_OVERHANG;
  return access->site->is_in_library ? judge_library(access, evidence) : SCC_WRONG;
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

static void blame(const struct scc_access *access, const struct scc_evidence *evidence,
                  struct scc_report *report) {
  const struct scc_object *origin = &evidence->origin.object, *target = &evidence->target.object;
  bool lands_well = is_valid_where_it_lands(access, &evidence->target);
  bool same = scc_is_same_object(origin, target);
  // A marked target may well be where the pointer came from.
  bool left_origin =
      scc_is_in_live_object(&evidence->origin, access->base) && !same && !target->marked;
  if (!left_origin && !lands_well) {
    blame_target(access, &evidence->target, report);
    return;
  }
  bool touches_origin =
      access->address <= scc_end_of(origin) && access->address + access->size >= origin->start;
  report->jumped = lands_well && !(touches_origin && origin->kind == SCC_POOLED);
  report->error = SCC_OVERFLOW;
  report->object = *origin;
  if (!same)
    report->neighbour = *target;
}

enum scc_verdict scc_decide(const struct scc_access *access, const struct scc_evidence *evidence,
                            struct scc_report *report) {
  // An intrusive list views its head as a node, and only touches the part that is really there.
  const struct scc_stray_reference *reference = evidence->reference;
  if (reference && !scc_contains(&reference->origin, access->address)) {
    *report = (struct scc_report){.error = SCC_OVERFLOW,
                                  .object = reference->origin,
                                  .neighbour = reference->landing,
                                  .jumped = true,
                                  .bound_at = reference->bound_at};
    return SCC_WRONG;
  }
  const enum scc_verdict verdict = find_excuse(access, evidence);
  if (verdict == SCC_WRONG)
    blame(access, evidence, report);
  return verdict;
}

enum scc_verdict scc_decide_within(const struct scc_object *bound, const struct scc_access *access,
                                   const struct scc_evidence *evidence, struct scc_report *report) {
  const uintptr_t offset = access->address - bound->start;
  if (offset <= bound->size && access->size <= bound->size - offset)
    return SCC_INSIDE_OWN_OBJECT;
  if (access->use == SCC_VECTOR_READ && (offset < bound->size || -offset < access->size))
    return SCC_VECTOR_OVERHANG;
  // As in `key + (values - keys)`, where taking the distance has marked both objects. A mark on the
  // object around a member excuses nothing.
  const struct scc_place *target = &evidence->target;
  if (bound->kind != SCC_STACK && access->use != SCC_STRICT_ESCAPE &&
      !scc_is_same_object(&evidence->origin.object, &target->object) &&
      is_valid_where_it_lands(access, target) && is_marked(target))
    return SCC_TARGET_IS_MARKED;
  *report = (struct scc_report){.error = SCC_OVERFLOW, .object = *bound};
  return SCC_WRONG;
}

bool scc_has_better_report(const struct scc_object *bound, const struct scc_access *access,
                           const struct scc_evidence *evidence, const struct scc_options *options) {
  struct scc_report report = {0};
  if (evidence->origin.object.kind == SCC_NO_OBJECT ||
      scc_decide(access, evidence, &report) != SCC_WRONG)
    return false;
  // Tools match ASan's name for an overflow of the block.
  return bound->kind == SCC_FIELD || options->asan_wording || report.error == SCC_DEAD_USE ||
         (report.jumped && options->detect_jumps && scc_is_live(&evidence->target.object));
}

// ASan has options that leave memory unpoisoned. Here the checks still fail, and nothing is said.
static bool is_left_unpoisoned(const struct scc_report *report, const struct scc_options *options) {
  const struct scc_object *object = &report->object;
  if (object->kind != SCC_HEAP && object->kind != SCC_GLOBAL)
    return false;
  bool is_in_last_word = report->error == SCC_OVERFLOW && scc_is_live(object) &&
                         report->address >= object->start &&
                         report->address + report->size <= scc_round_up(scc_end_of(object), 8);
  return (object->kind == SCC_HEAP ? !options->poison_heap : !options->report_globals) ||
         (is_in_last_word && !options->poison_partial);
}

enum scc_verdict scc_reconsider(const struct scc_report *report,
                                const struct scc_circumstances *circumstances) {
  if (report->error != SCC_OVERFLOW && report->error != SCC_DEAD_USE)
    return SCC_WRONG;
  if (circumstances->is_process_title)
    return SCC_PROCESS_TITLE;
  if (circumstances->saves_fiber_stack)
    return SCC_FIBER_SAVES_STACK;
  const bool is_use_after_return =
      report->error == SCC_DEAD_USE && report->object.state == SCC_RETURNED;
  if ((report->jumped && !circumstances->options->detect_jumps) ||
      (is_use_after_return && !circumstances->wants_use_after_return) ||
      (report->object.kind == SCC_CONTAINER &&
       !circumstances->options->detect_container_overflow) ||
      is_left_unpoisoned(report, circumstances->options))
    return SCC_SWITCHED_OFF;
  return SCC_WRONG;
}
