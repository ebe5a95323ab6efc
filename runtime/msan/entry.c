// The C halves of the entry points for loads, stores and uses.
#include "check/entry.h"

#include "shared/vectors.h"
#include "uninitialized/examine.h"
#include "uninitialized/uses.h"

#define SIZE_OF(size_and_facts) ((size_and_facts) % (1 << SCC_SIZE_BITS))

uint32_t scc_enter_load(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  return scc_examine(argument[0], SIZE_OF(argument[1]), argument[1], (const char *)argument[2],
                     call->caller.pc);
}

void scc_enter_load_and_use(const struct scc_stub_call *call) {
  const uint32_t origin = scc_enter_load(call);
  if (origin)
    scc_use_value(&(struct scc_site){.frame = call->caller}, origin, call->arguments[3]);
}

struct chaining {
  uint32_t origin;
  const struct scc_frame *site;
};

static void chain(void *argument) {
  struct chaining *chaining = argument;
  chaining->origin = scc_chain_origin(chaining->origin, chaining->site);
}

void scc_enter_store(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  struct chaining stored = {scc_import_origin((uint32_t)argument[2], call->caller.pc),
                            &call->caller};
  // What is computed from random bytes need not be random.
  if (!(argument[1] & SCC_IS_COPIED))
    stored.origin &= ~SCC_IS_WITNESS;
  if (stored.origin & SCC_IS_PROVEN)
    stored.origin &= ~SCC_IS_EXPOSED;
  if (scc_origin_tracking() > 1)
    scc_with_vectors_saved(chain, &stored);
  scc_note_unwritten(argument[0], SIZE_OF(argument[1]), stored.origin);
}

void scc_enter_use(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  scc_use_value(&(struct scc_site){.frame = call->caller, .function = (const char *)argument[2]},
                scc_import_origin((uint32_t)argument[0], call->caller.pc), argument[1]);
}
