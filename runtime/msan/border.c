// Calls between checked code and the rest, and calls that pass unwritten values.
//
// Only the callee can tell that it is checked: a linker may put any function in its place. So the two
// shake hands through `callee` in the call state, which compiled code compares inline:
//
//   the caller stores     &f              or &f | PASSES, with its arguments' shadows in the slots
//   a checked f stores    0               and as it returns, 0, or RETURNS with its result's shadow
//
// A function that finds anything else was called by unchecked code, and puts that back when it returns.
#include "check/entry.h"
#include "shared/metadata.h"
#include "state.h"
#include "uninitialized/uses.h"

#include <stdlib.h>

enum {
  RETURNS = 2,
  // What runs is a library function that the table describes, or the kernel, with a signal. Neither
  // writes anything unseen.
  DESCRIBED = 3,
  NEW_THREAD = 4,
};

_Thread_local struct scc_call_state scc_call_state = {.callee = NEW_THREAD};

// LLVM's pass keeps variadic arguments in these. It would have the arrays themselves thread-local, which is
// more than the loader has room for in a library that is opened later.
SCC_EXPORT _Thread_local uint64_t __msan_va_arg_overflow_size_tls;
SCC_EXPORT _Thread_local void *__msan_va_arg_tls_at, *__msan_va_arg_origin_tls_at;

static void adopt(struct scc_thread_note *note) {
  note->muted = 0;
  __msan_va_arg_tls_at = note->variadic_shadows;
  __msan_va_arg_origin_tls_at = note->variadic_origins;
}

static void note_thread(void) {
  scc_seed_salt();
  scc_values.threads_entered++;
  for (struct scc_thread_note *note = scc_values.threads; note; note = note->next) {
    if (note->state == &scc_call_state) { // A new thread has the stack of an old one.
      adopt(note);
      return;
    }
  }
  struct scc_thread_note *note = scc_allocate_metadata(sizeof *note);
  note->next = scc_values.threads;
  note->state = &scc_call_state;
  note->thread = scc_thread_pointer();
  adopt(note);
  while (!__c11_atomic_compare_exchange_weak(&scc_values.threads, &note->next, note,
                                             __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    ;
}

// Unchecked code has run. `callee` is what the call state was left with.
static void come_from_outside(uint64_t callee, const struct scc_frame *site) {
  scc_note_library_ran();
  if (callee & SCC_PASSES && scc_call_state.pending_origin)
    scc_use_value(&(struct scc_site){.frame = *site}, scc_call_state.pending_origin, SCC_IS_PASSED);
}

void scc_enter_pass(const struct scc_stub_call *call) {
  struct scc_call_state *state = &scc_call_state;
  state->pending_origin = 0;
  for (size_t slot = call->arguments[1]; slot--;) {
    if (!state->shadows[slot])
      continue;
    state->origins[slot] = scc_import_origin(state->origins[slot], call->caller.pc);
    if (call->arguments[2] >> slot & 1)
      state->pending_origin = state->origins[slot];
  }
  state->callee = call->arguments[0] | SCC_PASSES;
}

void scc_enter_return(const struct scc_stub_call *call) {
  const uint64_t caller = call->arguments[0];
  scc_call_state.origins[0] = scc_import_origin(scc_call_state.origins[0], call->caller.pc);
  scc_call_state.callee = caller ? caller : RETURNS;
}

uint64_t scc_enter_function(const struct scc_stub_call *call) {
  const uint64_t callee = scc_call_state.callee;
  scc_call_state.callee = 0;
  if (callee == (call->arguments[0] | SCC_PASSES))
    return 0;
  for (size_t slot = call->arguments[1]; slot--;)
    ((volatile uint64_t *)scc_call_state.shadows)[slot] = 0;
  if (callee == NEW_THREAD)
    note_thread();
  if (!callee || callee == DESCRIBED || (callee == NEW_THREAD && call->arguments[2]))
    return DESCRIBED;
  come_from_outside(callee, &call->caller);
  return SCC_RUNS_OUTSIDE;
}

static size_t resume(const struct scc_frame *site) {
  const uint64_t callee = scc_call_state.callee;
  scc_call_state.callee = 0;
  if (callee != RETURNS && callee != DESCRIBED && callee != SCC_RUNS_CONFINED &&
      callee != (uintptr_t)free)
    come_from_outside(callee, site);
  return callee == RETURNS;
}

size_t scc_enter_resume(const struct scc_stub_call *call) { return resume(&call->caller); }

size_t __scc_resume_with_pointer(void *result) {
  if (scc_begin_block_of(scc_call_state.callee, result))
    scc_call_state.callee = DESCRIBED;
  const struct scc_frame site = SCC_CALLER();
  return resume(&site);
}
