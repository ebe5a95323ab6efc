// Decides whether a report is shown, and whether the program lives.
#include "report.h"

#include "collector.h"
#include "draft.h"
#include "output/errand.h"
#include "seen.h"
#include "shared/breakpoints.h"
#include "shared/control.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"
#include "suppressions.h"
#include "wording.h"

#include <errno.h>

static uint64_t mix(uint64_t key, uint64_t more) { return (key ^ more) * 0x9e3779b97f4a7c15 >> 1; }

// Whether a frame suppresses an error depends on the kind and on the library function alone.
static uint64_t key_of_frame(const struct scc_report *report, uintptr_t address) {
  uint64_t key = address;
  const char *texts[] = {scc_kind_of(report), report->function};
  for (size_t i = 0; i < 2; i++)
    for (const char *letter = texts[i]; letter && *letter; letter++)
      key = (key ^ (uint8_t)*letter) * 0x100000001b3;
  return key | (uint64_t)1 << 63;
}

// Stands for the error's object and the first frames of its stack, and of its allocation's.
static uint64_t key_of_context(const struct scc_report *report, unsigned frames,
                               unsigned allocation_frames) {
  const struct scc_object *object =
      report->object.kind == SCC_POISONED ? &report->neighbour : &report->object;
  uint64_t key = mix(report->site.pc, (uintptr_t)object->name);
  struct scc_cursor cursor = {.frame = report->site};
  while (--frames && scc_unwind_step(&cursor))
    key = mix(key, cursor.frame.pc);
  const struct scc_stack *allocation = scc_stack_by_id(object->allocated_at);
  for (unsigned i = 0; allocation && i < scc_min(allocation->depth, allocation_frames); i++)
    key = mix(key, allocation->pcs[i]);
  return key_of_frame(report, key);
}

// All that the conditions of a suppression can ask about.
static uint64_t key_of_whole(const struct scc_report *report) {
  return key_of_context(report, SCC_MOST_LIVE_FRAMES, UINT_MAX) ^ 1;
}

// Errors with equal keys are reported once. In a survey, check.c must not pass over a site for good.
static uint64_t key_of_site(const struct scc_report *report) {
  return scc_control.options.is_surveyed ? key_of_frame(report, report->site.pc) ^ 2
                                         : report->site.pc;
}

// A survey must tell apart the bugs behind one helper.
static uint64_t key_behind_helper(const struct scc_report *report) {
  enum { HELPER_AND_CALLER = 2, ALLOCATORS_AND_CALLER = 4 };
  return key_of_context(report, HELPER_AND_CALLER, ALLOCATORS_AND_CALLER);
}

static bool was_reported(const struct scc_report *report) {
  return scc_has_seen(key_of_site(report)) ||
         (scc_control.options.is_surveyed && scc_has_seen(key_behind_helper(report)));
}

// scc-explain says so if all errors of this kind at the site would be one finding.
static void note_reported(const struct scc_report *report) {
  bool is_one_bug = !scc_control.options.is_surveyed;
  for (const char *record = scc_workspace.draft.bytes; *record; record = scc_next_record(record))
    is_one_bug |= scc_has_tag(record, "one-bug");
  scc_note_seen(is_one_bug ? key_of_site(report) : key_behind_helper(report));
}

// Following the frame pointers would skip the caller of a function that has not set one up.
static bool was_suppressed(const struct scc_report *report) {
  struct scc_cursor cursor = {.frame = report->site};
  for (unsigned number = 1;
       !scc_has_seen(key_of_frame(report, cursor.frame.pc - !cursor.interrupted)); number++)
    if (number == SCC_MOST_LIVE_FRAMES || !scc_unwind_step(&cursor))
      return scc_workspace.has_conditions && scc_has_seen(key_of_whole(report));
  return true;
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

// An index beyond a container's size may also lead out of its block, and that check comes next.
static bool follows_bad_index(const struct scc_report *report) {
  struct scc_report *index = &scc_workspace.last_bad_index;
  bool follows = report->object.kind != SCC_CONTAINER && report->error == SCC_OVERFLOW &&
                 report->site.sp == index->site.sp &&
                 report->address - index->address < index->size;
  *index = report->object.kind == SCC_CONTAINER ? *report : (struct scc_report){0};
  return follows;
}

static void tell_program(const struct scc_report *report) {
  scc_workspace.last_report = *report;
  if (scc_control.options.is_surveyed)
    return;
  scc_break_before_report();
  if (!scc_control.callbacks.on_error)
    return;
  scc_release_signals();
  scc_control.callbacks.on_error();
}

// Another thread may end the process at any moment, so the first lines go ahead.
static void draft_in_the_open(const struct scc_report *report) {
  scc_print_headline(report);
  scc_send_draft();
  tell_program(report);
  if (!scc_control.options.is_surveyed)
    scc_publish_headline();
  scc_print_details(report);
  scc_explain_draft();
}

// Nothing may show before the frames have their names. False if one of them suppresses the error.
static bool draft_in_private(const struct scc_report *report, const struct scc_subject *subject) {
  uintptr_t frame = 0;
  struct scc_suppression *suppression = scc_find_suppression(subject, "", &frame);
  if (!suppression) {
    scc_print_headline(report);
    scc_print_details(report);
    scc_explain_draft();
    suppression = scc_find_suppression(subject, scc_workspace.draft.bytes, &frame);
    if (suppression)
      scc_note_seen(frame ? key_of_frame(report, frame) : key_of_whole(report));
  }
  if (suppression)
    scc_note_use(suppression);
  else
    tell_program(report);
  return !suppression;
}

static void decide(const struct scc_report *report) {
  const struct scc_options *options = &scc_control.options;
  const struct scc_subject subject = {scc_kind_of(report), scc_own_kind_of(report),
                                      report->function};
  bool can_go_on = !report->signal;
  if (is_inside_last_call(report) || follows_bad_index(report))
    return;
  if (report->function && !report->by_library)
    scc_workspace.last_call = *report;
  bool may_suppress = can_go_on && scc_may_suppress(&subject);
  if (may_suppress && was_suppressed(report))
    return;
  if (can_go_on && was_reported(report)) {
    scc_survive_error(); // This may be a forked child.
    return;
  }
  if (!may_suppress)
    draft_in_the_open(report);
  else if (!draft_in_private(report, &subject))
    return;
  scc_publish_report();
  if (!options->is_surveyed && (!can_go_on || options->halt_on_error))
    scc_halt();
  if (options->suppress_equal_pcs)
    note_reported(report);
  scc_survive_error();
}

void scc_report(const struct scc_report *report) {
  int error_number = errno;
  if (!scc_open_draft()) {
    // An error in a callback, or in the reporter itself: the first report is what matters.
    if (!report->signal)
      return;
    scc_control.callbacks = (struct scc_callbacks){0};
    scc_print("\n"); // A line may be open.
    scc_publish_report();
    scc_halt();
  }
  decide(report);
  scc_close_draft();
  errno = error_number;
}
