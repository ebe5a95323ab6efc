// Decides whether a report is shown, and whether the program lives.
#include "report.h"

#include "draft.h"
#include "shared/control.h"
#include "shared/skip_interceptor.h"
#include "stacks/unwind.h"
#include "suppressions.h"
#include "wording.h"

#include <errno.h>

// Returns the slot that holds `key`, or the free one where it would go.
static uint64_t *find_site(uint64_t key) {
  uint64_t *sites = scc_workspace.seen_sites;
  size_t index = key * 0x9e3779b97f4a7c15 >> 48;
  for (size_t tries = 0; tries < 64 && sites[index] && sites[index] != key; tries++)
    index = (index + 1) % SCC_SEEN_SITES;
  return &sites[index];
}

// A suppression may name any frame, so it is remembered for all that a report shows. Following the
// frame pointers would skip the caller of a function that has not set one up.
static uint64_t stack_key(const struct scc_report *report) {
  struct scc_cursor cursor = {.frame = report->site};
  uint64_t key = (uint64_t)report->error << 56 ^ cursor.frame.pc;
  for (unsigned number = 1; number < SCC_MOST_LIVE_FRAMES && scc_unwind_step(&cursor); number++)
    key = (key << 19 | key >> 45) * 9 + cursor.frame.pc;
  return key | (uint64_t)1 << 63; // Neither a free slot nor a site's address.
}

// ASan has options that leave memory unpoisoned. Here the checks still fail, and nothing is said.
static bool is_switched_off(const struct scc_report *report) {
  const struct scc_options *options = &scc_control.options;
  const struct scc_object *object = &report->object;
  bool is_overflow = report->error == SCC_OVERFLOW;
  if ((!is_overflow && report->error != SCC_DEAD_USE) ||
      (object->kind != SCC_HEAP && object->kind != SCC_GLOBAL))
    return false;
  bool is_in_last_word = is_overflow && scc_is_live(object) && report->address >= object->start &&
                         report->address + report->size <= scc_round_up(scc_end_of(object), 8);
  return (object->kind == SCC_HEAP ? !options->poison_heap : !options->report_globals) ||
         (is_in_last_word && !options->poison_partial);
}

// Object files from the first release check a call and then make it to the interceptor, which has the
// same to say. Later code goes past that, so a direct call to an interceptor tells them apart.
static bool is_echo(const struct scc_report *report, const struct scc_report *last) {
  enum { CALL = 0xe8 };
  uintptr_t pc = (report->by_library ? report : last)->site.pc;
  struct __attribute__((packed)) {
    uint8_t opcode;
    int32_t distance;
  } call;
  if (report->by_library == last->by_library || report->address != last->address ||
      scc_function_start(report->site.pc) != scc_function_start(last->site.pc) ||
      !scc_read_safely(&call, pc - sizeof call, sizeof call) || call.opcode != CALL)
    return false;
  void *callee = (char *)pc + call.distance;
  return scc_skip_interceptor(callee) != callee;
}

static void decide(const struct scc_report *report) {
  bool can_go_on = !report->signal;
  bool may_suppress = can_go_on && scc_control.options.suppression_list;
  uint64_t suppressed_key = may_suppress ? stack_key(report) : 0;
  if (may_suppress && *find_site(suppressed_key) == suppressed_key)
    return;
  if (can_go_on && *find_site(report->site.pc) == report->site.pc) {
    scc_survive_error(); // This may be a forked child.
    return;
  }
  if (can_go_on && is_echo(report, &scc_workspace.last_report)) {
    if (scc_control.options.suppress_equal_pcs)
      *find_site(report->site.pc) = report->site.pc;
    return;
  }
  scc_print_report(report);
  scc_explain_draft();
  if (may_suppress &&
      scc_suppresses(scc_kind_of(report), report->function, scc_workspace.draft.bytes)) {
    *find_site(suppressed_key) = suppressed_key;
    return;
  }
  scc_workspace.last_report = *report;
  if (scc_control.callbacks.on_error)
    scc_control.callbacks.on_error();
  scc_publish_report();
  if (!can_go_on || scc_control.options.halt_on_error)
    scc_halt();
  if (scc_control.options.suppress_equal_pcs)
    *find_site(report->site.pc) = report->site.pc;
  scc_survive_error();
}

void scc_report(const struct scc_report *report) {
  if (is_switched_off(report))
    return;
  int error_number = errno;
  if (!scc_open_draft()) {
    // An error in a callback, or in the reporter itself: the first report is what matters.
    if (!report->signal)
      return;
    scc_control.callbacks = (struct scc_callbacks){0};
    scc_publish_report();
    scc_halt();
  }
  decide(report);
  scc_close_draft();
  errno = error_number;
}
