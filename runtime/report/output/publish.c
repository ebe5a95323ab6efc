// Turns a draft into text, and gets it out.
#include "report/draft.h"

#include "errand.h"
#include "log.h"
#include "output.h"
#include "report/collector.h"
#include "shared/breakpoints.h"
#include "shared/control.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *colour_of(const char *role) {
  return scc_is_same_text(role, "title")         ? "\33[1;31m"
         : scc_is_same_text(role, "access")      ? "\33[1;34m"
         : scc_is_same_text(role, "explanation") ? "\33[1;32m"
         : scc_is_same_text(role, "heading")     ? "\33[1;35m"
         : scc_is_same_text(role, "summary")     ? "\33[1m"
                                                 : "";
}

static bool is_line(const char *record, const char *role) {
  return scc_has_tag(record, "line") && scc_is_same_text(scc_field(record, 1), role);
}

// From a module in the field with this number, and an offset in the next.
static void append_location(struct scc_text *copy, const char *record, unsigned number) {
  char offset[24];
  snprintf(offset, sizeof offset, "+0x%lx)", scc_number_field(record, number + 1));
  const char *module = scc_field(record, number);
  scc_append_text(copy, " (");
  scc_append_text(copy, *module ? module : "<unknown module>");
  scc_append_text(copy, *module ? offset : ")");
}

static void append_plain_frame(struct scc_text *copy, const char *record, unsigned number) {
  char start[48];
  snprintf(start, sizeof start, "    #%u 0x%lx ", number, scc_number_field(record, 1));
  scc_append_text(copy, start);
  append_location(copy, record, 2);
  const char *build_id = scc_field(record, 4);
  scc_append_text(copy, *build_id ? " (BuildId: " : "");
  scc_append_text(copy, build_id);
  scc_append_text(copy, *build_id ? ")\n" : "\n");
}

static void append_words(struct scc_text *copy, const char *record) {
  if (scc_control.options.log_exe_name && is_line(record, "title")) {
    scc_append_text(copy, "==");
    scc_append_text(copy, scc_executable_name());
  }
  scc_append_text(copy, scc_field(record, 2));
  if (*scc_field(record, 3))
    append_location(copy, record, 3);
}

// The draft as it is shown, but for its first `skipped` records.
static const struct scc_text *fair_copy(bool is_coloured, unsigned skipped) {
  bool hides_summary = !scc_control.options.print_summary || scc_control.callbacks.on_summary;
  struct scc_text *copy = &scc_workspace.spare;
  scc_clear(copy);
  unsigned number = 0, frames = 0;
  for (const char *record = scc_workspace.draft.bytes; *record; record = scc_next_record(record)) {
    if (number++ < skipped || (hides_summary && is_line(record, "summary")))
      continue;
    if (scc_has_tag(record, "stack"))
      frames = 0;
    if (scc_has_tag(record, "frame"))
      append_plain_frame(copy, record, frames++);
    if (!scc_has_tag(record, "line"))
      continue;
    const char *colour = is_coloured ? colour_of(scc_field(record, 1)) : "";
    scc_append_text(copy, colour);
    append_words(copy, record);
    scc_append_text(copy, *colour ? "\33[0m\n" : "\n");
  }
  return copy;
}

static bool wants_colour(int file) {
  const char *choice = scc_control.options.color;
  if (choice && strcmp(choice, "auto") != 0)
    return strcmp(choice, "always") == 0;
  const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
  char settings[64];
  return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
         scc_syscall(SYS_ioctl, file, TCGETS, settings) == 0;
}

static long write_to_stream(int stream, unsigned skipped) {
  return scc_write_to_stream(stream, fair_copy(wants_colour(stream), skipped));
}

static void print_failure(const char *path, long error) {
  scc_print("scc-clang: cannot write this report to '%s': %s\n", path,
            strerrordesc_np((int)-error));
}

static unsigned count_records(const char *text) {
  unsigned count = 0;
  for (; *text; text++)
    count += *text == '\n';
  return count;
}

// Writes what the log, or else the stream, does not have yet.
static void show(bool is_whole) {
  struct scc_progress *progress = &scc_workspace.progress;
  unsigned records = is_whole ? 0 : count_records(scc_workspace.draft.bytes);
  scc_make_log_folders();
  const char *log = scc_log_name();
  if (*log) {
    long error = scc_append_to_file(log, fair_copy(false, progress->records_in_log));
    if (!error) {
      progress->records_in_log = records;
      return;
    }
    if (is_whole)
      print_failure(log, error);
  }
  if (write_to_stream(scc_log_stream(), progress->records_in_stream) &&
      scc_log_stream() != STDERR_FILENO)
    write_to_stream(STDERR_FILENO, progress->records_in_stream);
  progress->records_in_stream = records;
}

void scc_publish_headline(void) { show(false); }

void scc_publish_note(void) {
  show(true);
  scc_release_signals();
  if (scc_control.callbacks.on_print)
    scc_control.callbacks.on_print(fair_copy(false, 0)->bytes);
}

static void hand_over_summary(void) {
  for (const char *record = scc_workspace.draft.bytes; *record; record = scc_next_record(record)) {
    if (!is_line(record, "summary"))
      continue;
    scc_clear(&scc_workspace.spare);
    append_words(&scc_workspace.spare, record);
    scc_control.callbacks.on_summary(scc_workspace.spare.bytes);
    return;
  }
}

static bool may_be_hidden_by_harness(void) {
  return scc_control.options.tell_harness && !scc_has_collector() && !scc_control.is_sandboxed &&
         !*scc_log_name() && scc_log_stream() == STDERR_FILENO;
}

void scc_publish_report(void) {
  struct scc_options *options = &scc_control.options;
  if (options->print_cmdline) {
    scc_print("Command: ");
    SCC_ADD_RECORD(scc_command_line(scc_syscall(SYS_getpid)));
  }
  SCC_ADD_RECORD("end");
  long error = scc_send_draft();
  if (error) {
    print_failure(scc_workspace.path, error);
    options->is_surveyed = false; // Only the report and the status can tell now.
  }
  if (options->is_surveyed)
    return;
  if (may_be_hidden_by_harness())
    scc_write_to_harness(fair_copy(false, 0));
  scc_publish_note();
  if (scc_control.callbacks.on_summary && options->print_summary)
    hand_over_summary();
  if (scc_control.callbacks.on_report)
    scc_control.callbacks.on_report(fair_copy(false, 0)->bytes);
  scc_break_after_report();
}
