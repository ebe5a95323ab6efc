// Takes a failed check through the three steps: look up, decide, deliver.
#include "check.h"

#include "deliver.h"
#include "escapes.h"
#include "evidence.h"
#include "lookup/library.h"
#include "lookup/lookup.h"
#include "lookup/recall.h"
#include "objects/marks.h"
#include "report/seen.h"
#include "shared/give_ups.h"
#include "trips.h"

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

// The access looks wrong, but the first look may have raced with a change, or met a local that is gone.
static void investigate(const struct scc_access *access, struct scc_evidence *evidence) {
  // Each further round follows the erasing of such a local, which only a racing thread can undo.
  enum { MOST_ROUNDS = 64 };
  for (int round = 0; round < MOST_ROUNDS; round++) {
    struct scc_report report = {0};
    const bool stable = scc_gather_evidence(access, SCC_PATIENTLY, evidence);
    if (scc_decide(access, evidence, &report) != SCC_WRONG)
      return;
    if (!stable) {
      scc_give_up(SCC_GIVE_UP_BUSY_REGISTRY);
      return;
    }
    if (scc_confirm(access, &evidence->origin, &evidence->target, &report)) {
      scc_deliver(access, &report);
      return;
    }
  }
  scc_give_up(SCC_GIVE_UP_RESTLESS_STACK);
}

static int64_t judge_access(const struct scc_access *access) {
  struct scc_stray_reference reference;
  struct scc_evidence evidence;
  evidence.reference = scc_take_reference(access->base, &reference) ? &reference : 0;
  const bool stable = scc_gather_evidence(access, SCC_BRIEFLY, &evidence);
  struct scc_report report = {0};
  const enum scc_verdict verdict = scc_decide(access, &evidence, &report);
  if (verdict == SCC_LIBRARY_LEFT_OBJECT)
    scc_give_up(SCC_GIVE_UP_LIBRARY_LEFT_OBJECT);
  if (verdict != SCC_WRONG)
    return stable ? settle(access, &evidence.target) : SCC_UNFILLED;
  // The last test spares a program that jumps on purpose the cost of a report each time.
  if (!scc_has_survived_at(access->site->frame.pc) &&
      (scc_control.options.detect_jumps || !report.jumped))
    investigate(access, &evidence);
  return SCC_UNFILLED;
}

int64_t scc_judge(const struct scc_site *site, uintptr_t base, uintptr_t address, size_t size,
                  unsigned use) {
  const struct scc_recalled recalled = scc_recall_object(base, address, size);
  if (recalled.end)
    return (int64_t)scc_recalled_limit(recalled, base);
  const struct scc_access access = {site, base, address, size, use};
  const struct scc_bounded_base *bounded =
      (const struct scc_bounded_base *)(base - SCC_BOUNDED_BASE);
  if (use >= SCC_ESCAPE)
    scc_judge_escape(&access);
  else if (site->function && (uintptr_t)bounded < SCC_ADDRESS_LIMIT)
    scc_judge_bounded(site, (uintptr_t)bounded->start, bounded->bound, address, size, use);
  else if (size && !(site->is_in_library && (scc_fits_without_shadow(address, size) ||
                                             scc_forget_returned_local(address, &site->frame))))
    return judge_access(&access);
  return SCC_UNFILLED;
}

static struct scc_object object_of(uintptr_t start, const struct scc_bound *bound) {
  static const uint8_t kinds[] = {[SCC_BOUND_LOCAL] = SCC_STACK,
                                  [SCC_BOUND_THREAD_LOCAL] = SCC_THREAD_LOCAL,
                                  [SCC_BOUND_FIELD] = SCC_FIELD,
                                  [SCC_BOUND_CONTAINER] = SCC_CONTAINER,
                                  [SCC_BOUND_MEMBER] = SCC_FIELD};
  return (struct scc_object){.start = start,
                             .size = bound->size,
                             .name = (const char *)(bound + 1),
                             .kind = kinds[bound->kind]};
}

void scc_judge_bounded(const struct scc_site *site, uintptr_t start, const struct scc_bound *bound,
                       uintptr_t address, size_t size, unsigned use) {
  if (!bound || (!size && use < SCC_ESCAPE))
    return;
  const struct scc_object object = object_of(start, bound);
  const struct scc_access access = {site, start, address, size, use};
  if (use == SCC_ESCAPE || use == SCC_REFERENCE) {
    scc_judge_escape_from(&object, address);
    return;
  }
  // Library calls come here without having compared anything, so the first decision needs no look-up.
  struct scc_evidence evidence = {0};
  struct scc_report report;
  if (scc_decide_within(&object, &access, &evidence, &report) != SCC_WRONG)
    return;
  scc_gather_evidence(&access, SCC_PATIENTLY, &evidence);
  if (scc_decide_within(&object, &access, &evidence, &report) == SCC_WRONG &&
      !(bound->kind == SCC_BOUND_MEMBER &&
        scc_has_better_report(&object, &access, &evidence, &scc_control.options)))
    scc_deliver(&access, &report);
}

void scc_judge_index(const struct scc_site *site, uintptr_t start, size_t index, size_t count,
                     const struct scc_bound *element, unsigned use) {
  if (scc_has_survived_at(site->frame.pc))
    return;
  const struct scc_access access = {site, start, start + index * element->size, element->size, use};
  struct scc_report report = {.error = SCC_OVERFLOW,
                              .object = object_of(start, element),
                              .other = index,
                              .other_size = count};
  report.object.size *= count;
  struct scc_evidence evidence = {0};
  scc_gather_evidence(&access, SCC_BRIEFLY, &evidence);
  if (!scc_has_better_report(&report.object, &access, &evidence, &scc_control.options))
    scc_deliver(&access, &report);
}

void scc_judge_overlap(const struct scc_site *site, uintptr_t to, size_t to_size, uintptr_t from,
                       size_t from_size) {
  if (!to_size || !from_size || (to - from >= from_size && from - to >= to_size))
    return;
  struct scc_report report = {.error = SCC_OVERLAP, .other = from, .other_size = from_size};
  scc_deliver(&(struct scc_access){site, to, to, to_size, SCC_WRITE}, &report);
}

__attribute__((preserve_most)) size_t scc_recalled_room(const void *base, const void *address) {
  const struct scc_record *record =
      scc_entry((uintptr_t)base) == SCC_SPLIT ? scc_recall_plain((uintptr_t)base) : 0;
  return record && !record->poison && scc_contains(&record->object, (uintptr_t)address)
             ? scc_end_of(&record->object) - (uintptr_t)address
             : 0;
}

size_t scc_room(const void *p) {
  const uintptr_t address = (uintptr_t)p;
  scc_count_trip(SCC_FOR_ROOM, (uintptr_t)__builtin_return_address(0));
  const struct scc_recalled recalled = scc_recall_object(address, address, 1);
  if (recalled.end)
    return scc_recalled_limit(recalled, address) - address;
  struct scc_place place;
  if (scc_look_up(address, &place, SCC_BRIEFLY) || scc_room_at(&place, address) ||
      scc_look_up(address, &place, SCC_PATIENTLY))
    return scc_room_at(&place, address);
  scc_give_up(SCC_GIVE_UP_BUSY_REGISTRY);
  return SCC_ADDRESS_LIMIT;
}
