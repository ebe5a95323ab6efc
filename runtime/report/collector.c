#include "collector.h"

#include "draft.h"
#include "output/errand.h"
#include "output/output.h"
#include "shared/metadata.h"
#include "shared/notices.h"
#include "suppressions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

static const struct {
  char name[32], stage[10], meaning[200];
} reasons[] = {
#define SCC_GIVE_UP(value, stage, name, meaning) {name, #stage, meaning},
#include <scc/give_ups.def>
};

// The draft, after the record that tells it from a log and gives the format's version.
static struct scc_text *with_header(void) {
  struct scc_text *text = &scc_workspace.spare;
  scc_clear(text);
  SCC_APPEND_RECORD(text, "scc-records", "3");
  scc_append(text, scc_workspace.draft.bytes, scc_workspace.draft.length);
  return text;
}

// The folder is out of reach after setuid or chroot, and the socket in another network namespace.
long scc_send_draft(void) {
  const struct scc_options *options = &scc_control.options;
  char *path = scc_workspace.path;
  long error = 0;
  if (options->report_folder) {
    snprintf(path, PATH_MAX, "%s/report.%ld", options->report_folder, scc_syscall(SYS_getpid));
    error = scc_append_to_file(path, with_header());
  }
  if (options->report_socket && (error || !options->report_folder) &&
      !scc_send_to_socket(options->report_socket, with_header()))
    error = 0;
  return error;
}

// Harnesses name a test by its command line, but pytest runs them all in one process.
static const char *test_name(void) {
  const char *name = getenv("PYTEST_CURRENT_TEST");
  if (name || scc_control.is_sandboxed)
    return name ? name : scc_executable_name();
  return scc_command_line(scc_syscall(SYS_getpid));
}

void scc_begin_report(const char *kind, const char *function) {
  SCC_ADD_RECORD("report", kind, function, SCC_NUMBER(scc_syscall(SYS_getpid)),
                 SCC_NUMBER(++scc_workspace.report_count), scc_has_collector() ? test_name() : 0);
}

static long create_process_file(void) {
  long file = -EEXIST;
  for (unsigned number = 0; file == -EEXIST; number++) { // exec keeps the process's id.
    snprintf(scc_workspace.path, PATH_MAX, "%s/process.%ld.%u", scc_control.options.report_folder,
             scc_syscall(SYS_getpid), number);
    file = scc_syscall(SYS_open, scc_workspace.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  return file;
}

// Writes the draft to a file of this process's own, and maps the file's last page over the counts. So
// they are there however the process ends. The mapping also keeps the file locked until then, which
// is how scc-report sees that the process, or a child that it has forked, still runs.
static bool share_counts(void) {
  long file = scc_control.options.report_folder ? create_process_file() : -1;
  if (file < 0)
    return false;
  struct scc_text *text = with_header();
  SCC_APPEND_RECORD(text, "counts");
  while (text->length % SCC_PAGE)
    scc_append_text(text, "\n");
  size_t offset = text->length;
  scc_append(text, (const char *)scc_control.give_ups, SCC_PAGE);
  scc_syscall(SYS_flock, file, LOCK_EX);
  bool is_shared =
      !scc_write_to_stream((int)file, text) &&
      !scc_failed(scc_syscall(SYS_mmap, scc_control.give_ups, SCC_PAGE, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_FIXED, file, offset));
  if (!is_shared)
    scc_syscall(SYS_unlink, scc_workspace.path);
  scc_syscall(SYS_close, file);
  return is_shared;
}

static void add_reasons(bool with_counts) {
  for (size_t i = 0; i < SCC_GIVE_UP_REASONS; i++)
    SCC_ADD_RECORD("give-up", reasons[i].name, reasons[i].stage,
                   with_counts ? SCC_NUMBER(scc_control.give_ups[i]) : 0);
}

void scc_meet_collector(void) {
  if (!scc_has_collector() || scc_workspace.has_met_collector || !scc_open_draft())
    return;
  scc_workspace.has_met_collector = true;
  SCC_ADD_RECORD("process", scc_executable_name(), SCC_NUMBER(scc_syscall(SYS_getpid)));
  scc_list_suppressions();
  add_reasons(false);
  scc_workspace.shares_counts = share_counts();
  if (!scc_workspace.shares_counts)
    scc_send_draft();
  scc_close_draft();
}

void scc_tell_give_ups(void) {
  for (size_t i = 0; scc_control.options.verbosity && i < SCC_GIVE_UP_REASONS; i++)
    if (scc_control.give_ups[i])
      SCC_SAY("gave up: ", SCC_NUMBER(scc_control.give_ups[i]), " x ", reasons[i].name, ": ",
              reasons[i].meaning);
  if (!scc_workspace.has_met_collector || scc_workspace.shares_counts)
    return;
  bool opens = scc_open_draft(); // Otherwise a report is ending the process, and is out.
  scc_clear(&scc_workspace.draft);
  add_reasons(true);
  scc_send_draft();
  if (opens)
    scc_close_draft();
}

struct scc_warning {
  struct scc_warning *next;
  const char *loss, *cause;
};

static bool is_new_warning(const char *loss, const char *cause) {
  struct scc_warning *warning = scc_workspace.warnings;
  for (; warning; warning = warning->next)
    if (scc_is_same_text(warning->loss, loss) && scc_is_same_text(warning->cause, cause))
      return false;
  warning = scc_allocate_metadata(sizeof *warning);
  *warning =
      (struct scc_warning){scc_workspace.warnings, scc_keep_text(loss), scc_keep_text(cause)};
  scc_workspace.warnings = warning;
  return true;
}

void scc_warn_unchecked(const char *loss, const char *cause, const char *cure) {
  const struct scc_options *options = &scc_control.options;
  if (!(options->warn_unchecked || options->verbosity) || !is_new_warning(loss, cause))
    return;
  if (!options->is_surveyed)
    SCC_SAY("warning: ", loss, ", because ", cause, "; ", cure,
            ", or silence this with SCC_OPTIONS=warn_unchecked=0");
  if (options->warn_unchecked)
    scc_tell_unchecked(loss, cause, cure);
}

void scc_tell_unchecked(const char *loss, const char *cause, const char *cure) {
  if (!scc_has_collector() || !scc_open_draft())
    return;
  SCC_ADD_RECORD("unchecked", scc_executable_name(), loss, cause, cure);
  scc_send_draft();
  scc_close_draft();
}
