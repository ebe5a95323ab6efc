// The C halves of the entry points in entry_stubs.S, which hand over their caller's frame.
#include "check.h"
#include "escapes.h"

#define SIZE_OF(access) ((access) >> SCC_USE_BITS)
#define USE_OF(access) ((unsigned)(access) & ((1U << SCC_USE_BITS) - 1))

struct scc_stub_call {
  uintptr_t arguments[5];
  struct scc_frame caller;
};

int64_t scc_enter_check(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  return scc_judge(&(struct scc_site){call->caller, 0}, argument[0], argument[1],
                   SIZE_OF(argument[2]), USE_OF(argument[2]));
}

void scc_enter_range(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  unsigned use = (unsigned)argument[3];
  // A huge function comes here without having compared anything.
  if (use >= SCC_ESCAPE ||
      argument[2] > scc_quick_room((const void *)argument[0], (const void *)argument[1]))
    scc_judge(&(struct scc_site){call->caller, 0}, argument[0], argument[1], argument[2], use);
}

void scc_enter_bounded(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  scc_judge_bounded(&(struct scc_site){call->caller, 0}, argument[0],
                    (const struct scc_bound *)argument[4], argument[1], argument[2],
                    (unsigned)argument[3]);
}

void scc_enter_rebase(const struct scc_stub_call *call) {
  scc_judge_rebase(call->arguments[0], call->arguments[1]);
}

void scc_enter_overlap(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  scc_judge_overlap(&(struct scc_site){call->caller, "memcpy"}, argument[0], argument[2],
                    argument[1], argument[2]);
}
