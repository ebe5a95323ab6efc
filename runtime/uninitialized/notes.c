// What compiled code tells the runtime from its cold paths: stores, uses, and sources that go through a
// call. The stubs in check/entry_stubs.S lead here, so nothing may touch a vector register.
#include "notes.h"
#include "check/entry.h"
#include "evidence.h"
#include "ledger.h"
#include "report/seen.h"
#include "shared/vectors.h"
#include "uses.h"

// A byte that matched by chance may now lie in a word whose rest is unwritten.
static void vouch_for_edge(uintptr_t to, uintptr_t from, uintptr_t origin_end) {
  if (!scc_is_word_unwritten(from, 1, origin_end) ||
      *(const uint8_t *)from != scc_pattern_byte(from))
    scc_set_receipts(to, 1, true);
}

void scc_note_copied_pattern(uintptr_t to, uintptr_t from, size_t size) {
  if (scc_has_receipt(from, size) || scc_has_receipt(to, size))
    scc_copy_receipts(to, from, size);
  const uintptr_t end = scc_end_of_object_at(to);
  if (scc_is_surely_exposed(end))
    return;
  const uintptr_t origin_end = scc_end_of_object_at(from);
  // Where the two overlap, the original is gone.
  const bool has_edges = (to | size) % 4 != 0, overlaps = to - from + size + 4 < 2 * (size + 4);
  if (scc_likely_exposure(origin_end) != SCC_PRISTINE || (has_edges && overlaps)) {
    scc_raise_exposure(end, SCC_EXPOSED);
    return;
  }
  for (size_t i = 0; i < scc_min(-to % 4, size); i++)
    vouch_for_edge(to + i, from + i, origin_end);
  for (size_t i = size - scc_min((to + size) % 4, size); i < size; i++)
    vouch_for_edge(to + i, from + i, origin_end);
}

// Whether the store, which is yet to be made, may complete a word of the pattern that has receipts.
static bool may_complete_word(uintptr_t address, size_t size) {
  const uintptr_t word = scc_round_down(address, 4);
  for (uintptr_t at = word; size < 4 && at < word + 4; at++)
    if (at - address >= size &&
        (!scc_has_receipt(at, 1) || *(const uint8_t *)at != scc_pattern_byte(at)))
      return false;
  return true;
}

void scc_enter_store(const struct scc_stub_call *call) {
  const uintptr_t address = call->arguments[0], size = call->arguments[1] % SCC_MATCHES_AT_EDGE;
  const uintptr_t from = call->arguments[2], source = call->arguments[3];
  const bool matches_at_edge = call->arguments[1] & SCC_MATCHES_AT_EDGE;
  if (from && !matches_at_edge) {
    scc_note_copied_pattern(address, from, size);
    return;
  }
  scc_set_receipts(address, size, !source);
  if (!source && !matches_at_edge && !scc_unwritten.has_legal_pattern &&
      may_complete_word(address, size))
    scc_unwritten.has_legal_pattern = true;
}

void scc_enter_use(const struct scc_stub_call *call) {
  const uintptr_t *argument = call->arguments;
  if (argument[0] && !scc_has_survived_at(call->caller.pc))
    scc_with_vectors_saved(
        scc_report_use,
        &(struct scc_use){{.frame = call->caller, .function = (const char *)argument[3]},
                          argument[0],
                          (unsigned)argument[1],
                          (const char *)argument[2]});
}

static uintptr_t this_thread(void) {
  return scc_control.constructors_started ? scc_thread_pointer() : 1;
}

static struct scc_handover *handover_for(size_t index) {
  return &scc_unwritten.handovers[this_thread() * 0x9e3779b97f4a7c15 >> (64 - SCC_HANDOVER_BITS)]
                                 [index / SCC_MOST_PASSED_SOURCES];
}

static uintptr_t *signal_for(size_t index) {
  return index < SCC_MOST_PASSED_SOURCES ? &scc_unwritten.passed_to : &scc_unwritten.returned_from;
}

void scc_enter_pass(const struct scc_stub_call *call) {
  const void *function = (const void *)call->arguments[0];
  const size_t index = call->arguments[1];
  volatile struct scc_handover *handover = handover_for(index);
  if (!call->arguments[2] || !function)
    return;
  if (handover->thread != this_thread() || handover->function != function) {
    handover->thread = this_thread();
    handover->function = function;
    for (size_t i = 0; i < SCC_MOST_PASSED_SOURCES; i++)
      handover->sources[i] = 0;
  }
  handover->sources[index % SCC_MOST_PASSED_SOURCES] = call->arguments[2];
  *signal_for(index) = ~(uintptr_t)function;
}

uint64_t scc_enter_take(const struct scc_stub_call *call) {
  const size_t index = call->arguments[1];
  const volatile struct scc_handover *handover = handover_for(index);
  const uint64_t source = handover->sources[index % SCC_MOST_PASSED_SOURCES];
  return (uintptr_t)handover->function == call->arguments[0] && handover->thread == this_thread()
             ? source
             : 0;
}

void scc_enter_drop(const struct scc_stub_call *call) {
  struct scc_handover *handover = handover_for(call->arguments[0]);
  if (handover->thread == this_thread())
    handover->function = 0;
  *signal_for(call->arguments[0]) = 0;
}
