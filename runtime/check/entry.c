// The C halves of the entry points in entry_stubs.S, which hand over their caller's frame.
#include "entry.h"

#include "cached.h"
#include "check.h"
#include "escapes.h"
#include "lookup/recall.h"
#include "trips.h"

#define SIZE_OF(access) ((access) >> SCC_USE_BITS)
#define USE_OF(access) ((unsigned)(access) & ((1U << SCC_USE_BITS) - 1))

static bool checks_bulk_accesses(void) {
  return scc_control.options.replace_intrin && scc_control.options.intercept_intrin;
}

// Takes SCC_IN_BULK off `use`. False if the access is not to be judged.
static bool settle_use(unsigned *use) {
  if (*use < SCC_IN_BULK)
    return true;
  *use -= SCC_IN_BULK;
  return checks_bulk_accesses();
}

// Pointers that are out of bounds on purpose come here from hot loops, and so do those into a table with
// poison or into argv. So scc_is_known_to_pass is asked first, before the stub saves any more registers.
// Each part saves only those that it needs itself, as long as it makes no call.
#define QUICK __attribute__((preserve_most, noinline))
#define JUMP_TO(part) __attribute__((musttail)) return part(base, address, access)

QUICK static bool escapes_harmlessly(uintptr_t base, uintptr_t address, uint64_t access) {
  return scc_escape_needs_no_mark(base, address, USE_OF(access)) || scc_recalls_both(base, address);
}
QUICK static bool is_cached(uintptr_t base, uintptr_t address, uint64_t access) {
  return scc_cached_end(base, address, SIZE_OF(access));
}
QUICK static bool is_recalled(uintptr_t base, uintptr_t address, uint64_t access) {
  return scc_recalls_quickly(base, address, SIZE_OF(access));
}

QUICK bool scc_is_known_to_pass(uintptr_t base, uintptr_t address, uint64_t access) {
  if (SCC_UNLIKELY(scc_trips.are_counted))
    return false;
  if (USE_OF(access) - SCC_ESCAPE < SCC_IN_BULK - SCC_ESCAPE)
    JUMP_TO(escapes_harmlessly);
  // No cached end helps a base whose entry is split, or has been cut short by poison.
  const int64_t end = scc_entry(base);
  if (end == SCC_SPLIT || (end > (int64_t)base && scc_control.has_poison))
    JUMP_TO(is_recalled);
  JUMP_TO(is_cached);
}

// Returns the end that a loop can carry on with, if `wants_end` says that there is one.
static inline int64_t enter(const struct scc_stub_call *call, bool wants_end) {
  const uintptr_t base = call->arguments[0], address = call->arguments[1];
  const size_t size = SIZE_OF(call->arguments[2]);
  unsigned use = USE_OF(call->arguments[2]);
  if (SCC_UNLIKELY(scc_trips.are_counted))
    scc_add_trip(scc_reason_for(base, use), call->caller.pc);
  if (!settle_use(&use))
    return SCC_UNFILLED;
  const struct scc_recalled recalled = scc_recall_object(base, address, size);
  if (recalled.end)
    return wants_end ? (int64_t)scc_recalled_limit(recalled, base) : SCC_UNFILLED;
  if (use >= SCC_ESCAPE && scc_escape_needs_no_mark(base, address, use))
    return SCC_UNFILLED;
  const int64_t end = use < SCC_ESCAPE ? scc_cached_end(base, address, size) : 0;
  return end ? end : scc_judge(&(struct scc_site){.frame = call->caller}, base, address, size, use);
}

void scc_enter_check(const struct scc_stub_call *call) { enter(call, false); }

int64_t scc_enter_reload(const struct scc_stub_call *call) { return enter(call, true); }

void scc_enter_range(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  unsigned use = (unsigned)argument[3];
  if (!settle_use(&use))
    return;
  // A huge function comes here without having compared anything.
  if (use < SCC_ESCAPE &&
      argument[2] <= scc_quick_room((const void *)argument[0], (const void *)argument[1]))
    return;
  scc_count_trip(scc_reason_for(argument[0], use), call->caller.pc);
  scc_judge(&(struct scc_site){.frame = call->caller}, argument[0], argument[1], argument[2], use);
}

void scc_enter_bounded(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  unsigned use = (unsigned)argument[3];
  if (settle_use(&use))
    scc_judge_bounded(&(struct scc_site){.frame = call->caller}, argument[0],
                      (const struct scc_bound *)argument[4], argument[1], argument[2], use);
}

void scc_enter_bad_index(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  scc_judge_index(&(struct scc_site){.frame = call->caller}, argument[0], argument[1], argument[2],
                  (const struct scc_bound *)argument[4], (unsigned)argument[3]);
}

void scc_enter_rebase(const struct scc_stub_call *call) {
  scc_count_trip(SCC_FOR_REBASE, call->caller.pc);
  scc_judge_rebase(call->arguments[0], call->arguments[1]);
}

void scc_enter_overlap(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  if (checks_bulk_accesses())
    scc_judge_overlap(&(struct scc_site){.frame = call->caller, .function = "memcpy"}, argument[0],
                      argument[2], argument[1], argument[2]);
}
