// Decides whether an access that failed its inline comparison is an error: the four rules.
#include "check.h"

#include "arguments.h"
#include "control.h"
#include "escapes.h"
#include "lookup.h"
#include "marks.h"
#include "references.h"
#include "verdict.h"

// Where the bytes that an access may touch end, from an address in a live object.
static uintptr_t limit_of(const struct scc_object *object, const struct scc_place *place) {
  return scc_min(scc_end_of(object), place->poison);
}

static bool holds(const struct scc_object *object, const struct scc_place *place,
                  const struct scc_access *access) {
  return scc_is_live(object) && scc_contains(object, access->address) &&
         access->size <= limit_of(object, place) - access->address;
}

static bool is_in_live_object(const struct scc_place *place, uintptr_t address) {
  return scc_is_live(&place->object) && scc_contains(&place->object, address);
}

// A pointer just past memory without a gap is also the start of whatever follows.
static bool may_belong_to_predecessor(const struct scc_access *access,
                                      const struct scc_place *origin,
                                      const struct scc_place *target) {
  if (access->base != origin->object.start || access->address >= access->base)
    return false;
  struct scc_object before;
  scc_describe(access->base - 1, &before);
  if (before.kind == SCC_NO_OBJECT)
    return target->object.kind == SCC_NO_OBJECT;
  return before.gapless && scc_end_of(&before) == access->base &&
         before.start == target->object.start;
}

// Common symbols, the system's heap blocks and argv's strings have no gaps, so a step too small to
// be marked can take a pointer from one into the next. Pools are compiled to mark those too.
static bool may_have_stepped_over(const struct scc_access *access, const struct scc_place *origin,
                                  const struct scc_place *target) {
  const struct scc_object *from = &origin->object, *to = &target->object;
  // Compiled code passes a global that it names as a base one byte in.
  bool is_at_start = access->base <= from->start + (from->kind == SCC_GLOBAL);
  return from->gapless && from->kind != SCC_POOLED && !is_at_start && to->kind != SCC_NO_OBJECT &&
         access->base + SCC_MIN_GAP - to->start <= to->size + 2 * (size_t)SCC_MIN_GAP;
}

// Rules 2 and 3, for an access that is valid where it lands.
static bool may_reach(const struct scc_access *access, const struct scc_place *origin,
                      const struct scc_place *target) {
  if (!is_in_live_object(origin, access->base) || holds(&origin->object, target, access))
    return true;
  return scc_is_marked(&target->object) || scc_is_marked(&target->outer) ||
         may_belong_to_predecessor(access, origin, target) ||
         may_have_stepped_over(access, origin, target);
}

// Whether the base is raw memory of an object that holds the whole access, pooled parts and all.
static bool reaches_from_outside(const struct scc_access *access, const struct scc_place *origin,
                                 const struct scc_place *target) {
  if (is_in_live_object(origin, access->base) && holds(&origin->object, target, access))
    return true;
  bool from_same_outer = origin->outer.start == target->outer.start;
  return !from_same_outer && target->outer.nests && holds(&target->outer, target, access) &&
         may_reach(access, origin, target);
}

static bool overlaps_live_object(const struct scc_access *access, const struct scc_place *target) {
  struct scc_place last;
  scc_survey(access->address + access->size - 1, &last);
  return is_in_live_object(target, access->address) ||
         is_in_live_object(&last, access->address + access->size - 1);
}

// Fills in `report` and returns true if the access is an error.
static bool find_error(const struct scc_access *access, const struct scc_place *origin,
                       const struct scc_place *target, struct scc_report *report) {
  if (reaches_from_outside(access, origin, target))
    return false;
  bool from_live = is_in_live_object(origin, access->base);
  bool lands_well = target->object.kind == SCC_NO_OBJECT || holds(&target->object, target, access);
  if (lands_well && may_reach(access, origin, target))
    return false;
  if (!lands_well && access->use == SCC_VECTOR_READ && overlaps_live_object(access, target))
    return false;

  bool same =
      origin->object.start == target->object.start && origin->object.kind == target->object.kind;
  // A marked target may well be where the pointer came from.
  bool blames_origin = from_live && !same && !target->object.marked;
  bool touches_origin = access->address <= scc_end_of(&origin->object) &&
                        access->address + access->size >= origin->object.start;
  report->jumped = lands_well && !(touches_origin && origin->object.kind == SCC_POOLED);
  if (report->jumped && !scc_control.options.detect_jumps)
    return false;

  report->error = SCC_OVERFLOW;
  report->object = blames_origin || lands_well ? origin->object : target->object;
  if (!same && (blames_origin || lands_well))
    report->neighbour = target->object;
  if (blames_origin || lands_well)
    return true;
  const struct scc_object *object = &target->object;
  if (object->state != SCC_LIVE && object->state != SCC_VACANT &&
      (object->size == SCC_SIZE_FORGOTTEN || scc_contains(object, access->address))) {
    report->error = SCC_DEAD_USE;
  } else if (target->poison < scc_end_of(object) &&
             target->poison - access->address < access->size) {
    report->error = SCC_DEAD_USE;
    report->neighbour = *object;
    report->object = (struct scc_object){.start = target->poison, .kind = SCC_POISONED};
  }
  return true;
}

static int64_t settled_end(const struct scc_access *access, const struct scc_place *target) {
  if (target->object.kind == SCC_NO_OBJECT)
    return SCC_UNKNOWN;
  return is_in_live_object(target, access->address) ? (int64_t)limit_of(&target->object, target)
                                                    : SCC_UNFILLED;
}

static bool judge_stray_reference(const struct scc_access *access) {
  struct scc_stray_reference reference;
  // An intrusive list views its head as a node, and only touches the part that is really there.
  if (!scc_take_reference(access->base, &reference) ||
      scc_contains(&reference.origin, access->address))
    return false;
  struct scc_report report = {.error = SCC_OVERFLOW,
                              .object = reference.origin,
                              .neighbour = reference.landing,
                              .jumped = true,
                              .bound_at = reference.bound_at};
  scc_deliver(access, &report);
  return true;
}

static bool judge_bounded_base(const struct scc_access *access) {
  uintptr_t address = access->base - SCC_BOUNDED_BASE;
  struct scc_range near_site = {access->site->frame.sp, access->site->frame.fp};
  if (!access->site->function || !scc_in_range(near_site, address))
    return false;
  const struct scc_bounded_base *base = (const struct scc_bounded_base *)address;
  if (base->bound)
    scc_judge_bounded(access->site, (uintptr_t)base->start, base->bound, access->address,
                      access->size, access->use);
  return true;
}

int64_t scc_judge(const struct scc_site *site, uintptr_t base, uintptr_t address, size_t size,
                  unsigned use) {
  uintptr_t recalled = scc_recall(base, address, size);
  if (recalled)
    return (int64_t)recalled;
  const struct scc_access access = {site, base, address, size, use};
  if (use >= SCC_ESCAPE) {
    scc_judge_escape(&access);
    return SCC_UNFILLED;
  }
  if (!size || judge_bounded_base(&access) || judge_stray_reference(&access))
    return SCC_UNFILLED;
  for (;;) {
    struct scc_place origin, target;
    if (!scc_survey(base, &origin) || !scc_survey(address, &target))
      return SCC_UNFILLED;
    struct scc_report report = {0};
    if (!find_error(&access, &origin, &target, &report))
      return settled_end(&access, &target);
    // Both of these change the records, so that the next round comes out differently.
    if (scc_join_strings_for_title(&origin.object, address, size, use == SCC_WRITE) ||
        !scc_confirm(&access, &origin, &target, &report))
      continue;
    scc_deliver(&access, &report);
    return SCC_UNFILLED;
  }
}

void scc_judge_bounded(const struct scc_site *site, uintptr_t start, const struct scc_bound *bound,
                       uintptr_t address, size_t size, unsigned use) {
  uintptr_t offset = address - start;
  bool inside = offset <= bound->size && size <= bound->size - offset;
  bool overlaps = offset < bound->size || start - address < size;
  if (inside || (!size && use < SCC_ESCAPE) || (use == SCC_VECTOR_READ && overlaps))
    return;
  struct scc_report report = {
      .error = SCC_OVERFLOW,
      .object = {.start = start, .size = bound->size, .name = (const char *)(bound + 1)}};
  report.object.kind = bound->kind == SCC_BOUND_FIELD          ? SCC_FIELD
                       : bound->kind == SCC_BOUND_THREAD_LOCAL ? SCC_THREAD_LOCAL
                                                               : SCC_STACK;
  if (use == SCC_ESCAPE || use == SCC_REFERENCE)
    scc_mark(&(struct scc_object){.kind = SCC_NO_OBJECT});
  else
    scc_deliver(&(struct scc_access){site, start, address, size, use}, &report);
}

void scc_judge_overlap(const struct scc_site *site, uintptr_t to, size_t to_size, uintptr_t from,
                       size_t from_size) {
  if (!to_size || !from_size || (to - from >= from_size && from - to >= to_size))
    return;
  struct scc_report report = {.error = SCC_OVERLAP, .other = from, .other_size = from_size};
  scc_deliver(&(struct scc_access){site, to, to, to_size, SCC_WRITE}, &report);
}

size_t scc_room(const void *address) {
  struct scc_place place;
  if (!scc_survey((uintptr_t)address, &place) || place.object.kind == SCC_NO_OBJECT)
    return SCC_ADDRESS_LIMIT;
  if (!is_in_live_object(&place, (uintptr_t)address))
    return 0;
  return limit_of(&place.object, &place) - (uintptr_t)address;
}
