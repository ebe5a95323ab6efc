// The C halves of the entry points in entry_stubs.S, which hand over their caller's frame.
#include "entry.h"

#include "check.h"
#include "escapes.h"
#include "shared/control.h"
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

void scc_enter_count(const struct scc_stub_call *call) {
  scc_add_trip(scc_reason_for(call->arguments[0], USE_OF(call->arguments[2])), call->caller.pc);
}

int64_t scc_enter_check(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  unsigned use = USE_OF(argument[2]);
  if (!settle_use(&use))
    return SCC_UNFILLED;
  return scc_judge(&(struct scc_site){.frame = call->caller}, argument[0], argument[1],
                   SIZE_OF(argument[2]), use);
}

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
