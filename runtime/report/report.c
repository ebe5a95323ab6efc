// Decides whether a report is shown, and whether the program lives.
#include "report.h"

#include "draft.h"
#include "errand.h"
#include "objects/detached.h"
#include "seen.h"
#include "shared/breakpoints.h"
#include "shared/control.h"
#include "stacks/unwind.h"
#include "suppressions.h"
#include "wording.h"

#include <errno.h>

// Whether a frame suppresses an error depends on the kind and on the library function alone.
static uint64_t key_of_frame(const struct scc_report *report, uintptr_t address) {
  uint64_t key = address;
  const char *texts[] = {scc_kind_of(report), report->function};
  for (size_t i = 0; i < 2; i++)
    for (const char *letter = texts[i]; letter && *letter; letter++)
      key = (key ^ (uint8_t)*letter) * 0x100000001b3;
  return key | (uint64_t)1 << 63;
}

// Following the frame pointers would skip the caller of a function that has not set one up.
static bool has_suppressed_frame(const struct scc_report *report) {
  struct scc_cursor cursor = {.frame = report->site};
  for (unsigned number = 1;
       !scc_has_seen(key_of_frame(report, cursor.frame.pc - !cursor.interrupted)); number++)
    if (number == SCC_MOST_LIVE_FRAMES || !scc_unwind_step(&cursor))
      return false;
  return true;
}

// Defined under -fsanitize=address, and false under -fsanitize-address-use-after-return=never.
SCC_OPTIONAL extern const bool __scc_may_detach;

// Some uses after return are caught without detached frames, but not for those who have asked for none.
static bool is_unwanted_use_after_return(const struct scc_report *report) {
  return report->error == SCC_DEAD_USE && report->object.state == SCC_RETURNED &&
         !scc_is_detached(report->address) && scc_is_linked(&__scc_may_detach) &&
         !(__scc_may_detach && scc_control.options.detect_stack_use_after_return);
}

// ASan has options that leave memory unpoisoned. Here the checks still fail, and nothing is said.
static bool is_switched_off(const struct scc_report *report) {
  const struct scc_options *options = &scc_control.options;
  const struct scc_object *object = &report->object;
  bool is_overflow = report->error == SCC_OVERFLOW;
  if (report->signal || (!is_overflow && report->error != SCC_DEAD_USE) ||
      (object->kind != SCC_HEAP && object->kind != SCC_GLOBAL))
    return false;
  bool is_in_last_word = is_overflow && scc_is_live(object) && report->address >= object->start &&
                         report->address + report->size <= scc_round_up(scc_end_of(object), 8);
  return (object->kind == SCC_HEAP ? !options->poison_heap : !options->report_globals) ||
         (is_in_last_word && !options->poison_partial);
}

// A call whose error was let through goes ahead, and the library may then meet the same bytes again.
static bool is_inside_last_call(const struct scc_report *report) {
  const struct scc_report *call = &scc_workspace.last_call;
  if (!report->by_library || report->address - call->address >= call->size)
    return false;
  struct scc_cursor cursor = {.frame = report->site};
  while (cursor.frame.sp < call->site.sp)
    if (!scc_unwind_step(&cursor))
      return false;
  return cursor.frame.pc != report->site.pc &&
         scc_function_start(cursor.frame.pc) == scc_function_start(call->site.pc);
}

static void tell_program(const struct scc_report *report) {
  scc_workspace.last_report = *report;
  scc_break_before_report();
  if (!scc_control.callbacks.on_error)
    return;
  scc_release_signals();
  scc_control.callbacks.on_error();
}

// Another thread may end the process at any moment, so the first lines go ahead.
static void draft_in_the_open(const struct scc_report *report) {
  scc_print_headline(report);
  scc_publish_to_collector();
  tell_program(report);
  scc_publish_headline();
  scc_print_details(report);
  scc_explain_draft();
}

// Nothing may show before the frames have their names. False if one of them suppresses the error.
static bool draft_in_private(const struct scc_report *report) {
  if (scc_suppresses(scc_kind_of(report), report->function, "", 0))
    return false;
  scc_print_headline(report);
  scc_print_details(report);
  scc_explain_draft();
  uintptr_t frame = 0;
  if (scc_suppresses(scc_kind_of(report), report->function, scc_workspace.draft.bytes, &frame)) {
    if (frame)
      scc_note_seen(key_of_frame(report, frame));
    return false;
  }
  tell_program(report);
  return true;
}

static void decide(const struct scc_report *report) {
  bool can_go_on = !report->signal;
  if (is_inside_last_call(report))
    return;
  if (report->function && !report->by_library)
    scc_workspace.last_call = *report;
  bool may_suppress = can_go_on && scc_may_suppress(scc_kind_of(report), report->function);
  if (may_suppress && has_suppressed_frame(report))
    return;
  if (can_go_on && scc_has_seen(report->site.pc)) {
    scc_survive_error(); // This may be a forked child.
    return;
  }
  if (!may_suppress)
    draft_in_the_open(report);
  else if (!draft_in_private(report))
    return;
  scc_publish_report();
  if (!can_go_on || scc_control.options.halt_on_error)
    scc_halt();
  if (scc_control.options.suppress_equal_pcs)
    scc_note_seen(report->site.pc);
  scc_survive_error();
}

void scc_report(const struct scc_report *report) {
  if (is_switched_off(report) || is_unwanted_use_after_return(report))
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
