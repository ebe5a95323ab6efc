// Takes a failed check through the three steps: look up, decide, deliver.
#include "check.h"

#include "decide.h"
#include "deliver.h"
#include "escapes.h"
#include "lookup/lookup.h"
#include "lookup/recall.h"
#include "objects/arguments.h"
#include "objects/marks.h"
#include "objects/references.h"
#include "report/seen.h"
#include "trips.h"

// Returns whether all of it is stable.
static bool gather_evidence(const struct scc_access *access, enum scc_patience patience,
                            struct scc_evidence *evidence) {
  bool stable = scc_look_up(access->base, &evidence->origin, patience);
  stable &= scc_look_up(access->address, &evidence->target, patience);
  struct scc_place other;
  if (scc_steps_back_from_start(access, &evidence->origin.object)) {
    stable &= scc_look_up(access->base - 1, &other, patience);
    evidence->predecessor = other.object;
  }
  if (access->use == SCC_VECTOR_READ) {
    uintptr_t last = access->address + access->size - 1;
    stable &= scc_look_up(last, &other, patience);
    evidence->ends_in_live_object = scc_is_in_live_object(&other, last);
  }
  evidence->unknown_is_marked = scc_control.unknown_is_marked;
  evidence->detect_jumps = scc_control.options.detect_jumps;
  return stable;
}

// Caches what allowed the access, and returns the end for a loop to carry on with.
static int64_t settle(const struct scc_access *access, const struct scc_place *target) {
  scc_cache_mark(target->object.marked ? &target->object : &target->outer);
  if (target->object.kind == SCC_NO_OBJECT)
    return SCC_UNKNOWN;
  // The loop may go on below this access, where there may be poison too.
  bool is_clean_below =
      !target->outer.nests || !scc_control.has_poison || access->address == access->base;
  return scc_is_in_live_object(target, access->address) && is_clean_below
             ? (int64_t)scc_limit_of(&target->object, target)
             : SCC_UNFILLED;
}

static int64_t judge_access(const struct scc_access *access) {
  // Each further round follows a repair, which only a racing thread can undo.
  enum { MOST_ROUNDS = 16 };
  enum scc_patience patience = SCC_BRIEFLY;
  for (int round = 0; round < MOST_ROUNDS; round++) {
    struct scc_evidence evidence;
    struct scc_report report = {0};
    bool stable = gather_evidence(access, patience, &evidence);
    if (!scc_find_error(access, &evidence, &report))
      return stable ? settle(access, &evidence.target) : SCC_UNFILLED;
    if ((!stable && patience == SCC_PATIENTLY) || scc_has_survived_at(access->site->frame.pc))
      break;
    patience = SCC_PATIENTLY;
    if (stable && !scc_catch_up_marks() &&
        !scc_join_strings_for_title(&evidence.origin.object, access->address, access->size,
                                    access->use == SCC_WRITE) &&
        scc_confirm(access, &evidence.origin, &evidence.target, &report)) {
      scc_deliver(access, &report);
      break;
    }
  }
  return SCC_UNFILLED;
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
  if (!access->site->function || address >= SCC_ADDRESS_LIMIT)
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
  if (!size || (site->excuses && site->excuses(&access)) || judge_bounded_base(&access) ||
      judge_stray_reference(&access))
    return SCC_UNFILLED;
  return judge_access(&access);
}

// As in `key + (values - keys)`, where taking the distance has marked both objects.
static bool leaves_bound_on_purpose(const struct scc_access *access) {
  struct scc_evidence evidence;
  scc_catch_up_marks();
  gather_evidence(access, SCC_PATIENTLY, &evidence);
  return scc_reaches_other_marked_object(access, &evidence);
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
  const struct scc_access access = {site, start, address, size, use};
  if (use == SCC_ESCAPE || use == SCC_REFERENCE)
    scc_mark(&(struct scc_object){.kind = SCC_NO_OBJECT});
  else if (bound->kind == SCC_BOUND_LOCAL || use == SCC_STRICT_ESCAPE ||
           !leaves_bound_on_purpose(&access))
    scc_deliver(&access, &report);
}

void scc_judge_overlap(const struct scc_site *site, uintptr_t to, size_t to_size, uintptr_t from,
                       size_t from_size) {
  if (!to_size || !from_size || (to - from >= from_size && from - to >= to_size))
    return;
  struct scc_report report = {.error = SCC_OVERLAP, .other = from, .other_size = from_size};
  scc_deliver(&(struct scc_access){site, to, to, to_size, SCC_WRITE}, &report);
}

size_t scc_room(const void *address) {
  scc_count_trip(SCC_FOR_ROOM, (uintptr_t)__builtin_return_address(0));
  uintptr_t recalled = scc_recall((uintptr_t)address, (uintptr_t)address, 1);
  if (recalled)
    return recalled - (uintptr_t)address;
  struct scc_place place;
  bool stable = scc_look_up((uintptr_t)address, &place, SCC_BRIEFLY);
  if (stable || scc_room_at(&place, (uintptr_t)address) ||
      scc_look_up((uintptr_t)address, &place, SCC_PATIENTLY))
    return scc_room_at(&place, (uintptr_t)address);
  return SCC_ADDRESS_LIMIT;
}
