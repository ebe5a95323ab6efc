// Gets a finished report out, and deals with the process afterwards.
#include "draft.h"

#include "build_id.h"
#include "errand.h"
#include "log.h"
#include "output.h"
#include "shared/breakpoints.h"
#include "shared/control.h"
#include "shared/notices.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *colour_of(const char *line) {
  if (scc_starts_with(line, "=="))
    return "\33[1;31m";
  if (scc_starts_with(line, "READ") || scc_starts_with(line, "WRITE"))
    return "\33[1;34m";
  if (scc_starts_with(line, "The "))
    return "\33[1;32m";
  if (scc_starts_with(line, "SUMMARY"))
    return "\33[1m";
  return *line != ' ' && *line != '\n' && scc_line_end(line)[-1] == ':' ? "\33[1;35m" : "";
}

// scc-report's copy of a report is whole, whatever the options leave out of the user's.
enum copy_kind { FOR_SCC_REPORT, PLAIN, COLOURED };

static bool is_hidden(const char *line, enum copy_kind kind) {
  bool hides_summary = !scc_control.options.print_summary || scc_control.callbacks.on_summary;
  return scc_starts_with(line, SCC_NOTE) ||
         (kind != FOR_SCC_REPORT && hides_summary && scc_starts_with(line, "SUMMARY: "));
}

// The draft as it is shown, without its notes and its first `skipped` lines.
static const struct scc_text *fair_copy(enum copy_kind kind, unsigned skipped) {
  struct scc_text *copy = &scc_workspace.spare;
  copy->length = 0;
  copy->bytes[0] = 0;
  unsigned number = 0;
  for (const char *line = scc_workspace.draft.bytes, *end; *line; line = *end ? end + 1 : end) {
    end = scc_line_end(line);
    if (number++ < skipped)
      continue;
    if (scc_starts_with(line, SCC_SHOWN_NOTE))
      line += sizeof SCC_SHOWN_NOTE - 1;
    else if (is_hidden(line, kind))
      continue;
    const char *colour = kind == COLOURED ? colour_of(line) : "";
    scc_append_text(copy, colour);
    if (scc_control.options.log_exe_name && scc_starts_with(line, "==")) {
      scc_append_text(copy, "==");
      scc_append_text(copy, scc_executable_name());
    }
    scc_append(copy, line, (size_t)(end - line));
    // Not in the draft, where an older scc-explain would not know the frame for one.
    uintptr_t nameless = scc_address_of_plain_frame(line);
    if (nameless)
      scc_append_build_id(copy, nameless);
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
  return scc_write_to_stream(stream, fair_copy(wants_colour(stream) ? COLOURED : PLAIN, skipped));
}

static void print_failure(const char *path, long error) {
  scc_print("scc-clang: cannot write this report to '%s': %s\n", path,
            strerrordesc_np((int)-error));
}

static unsigned count_lines(const char *text) {
  unsigned count = 0;
  for (; *text; text++)
    count += *text == '\n';
  return count;
}

// Writes what the log, or else the stream, does not have yet.
static void show(bool is_whole) {
  struct scc_progress *progress = &scc_workspace.progress;
  unsigned lines = is_whole ? 0 : count_lines(scc_workspace.draft.bytes);
  scc_make_log_folders();
  const char *log = scc_log_name();
  if (*log) {
    long error = scc_append_to_file(log, fair_copy(PLAIN, progress->lines_in_log));
    if (!error) {
      progress->lines_in_log = lines;
      return;
    }
    if (is_whole)
      print_failure(log, error);
  }
  if (write_to_stream(scc_log_stream(), progress->lines_in_stream) &&
      scc_log_stream() != STDERR_FILENO)
    write_to_stream(STDERR_FILENO, progress->lines_in_stream);
  progress->lines_in_stream = lines;
}

// The folder is out of reach after setuid or chroot, and the socket in another network namespace.
static long send_to_collector(void) {
  const struct scc_options *options = &scc_control.options;
  char *path = scc_workspace.path;
  long error = 0;
  if (options->report_folder) {
    snprintf(path, PATH_MAX, "%s/report.%ld", options->report_folder, scc_syscall(SYS_getpid));
    error = scc_append_to_file(path, fair_copy(FOR_SCC_REPORT, 0));
  }
  if (options->report_socket && (error || !options->report_folder) &&
      !scc_send_to_socket(options->report_socket, fair_copy(FOR_SCC_REPORT, 0)))
    return 0;
  return error;
}

void scc_publish_to_collector(void) {
  send_to_collector();
  scc_release_signals();
}

void scc_publish_headline(void) { show(false); }

void scc_publish_note(void) {
  show(true);
  scc_release_signals();
  if (scc_control.callbacks.on_print)
    scc_control.callbacks.on_print(fair_copy(PLAIN, 0)->bytes);
}

static void print_command_line(void) {
  char *text = scc_workspace.spare.bytes;
  long file = scc_syscall(SYS_open, "/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  long length = scc_syscall(SYS_read, file, text, SCC_DRAFT_SIZE - 1);
  scc_syscall(SYS_close, file);
  scc_print("Command:");
  for (long at = 0; at < length; at += (long)scc_length(text + at) + 1)
    scc_print(" %.*s", (int)(length - at), text + at);
  scc_print("\n");
}

static void hand_over_summary(void) {
  const char *line = strstr(scc_workspace.draft.bytes, "\nSUMMARY: ");
  if (!line++)
    return;
  struct scc_text *copy = &scc_workspace.spare;
  copy->length = 0;
  scc_append(copy, line, (size_t)(scc_line_end(line) - line));
  scc_control.callbacks.on_summary(copy->bytes);
}

void scc_publish_report(void) {
  const struct scc_options *options = &scc_control.options;
  if (options->print_cmdline)
    print_command_line();
  long error = send_to_collector();
  if (error)
    print_failure(scc_workspace.path, error);
  scc_publish_note();
  if (scc_control.callbacks.on_summary && options->print_summary)
    hand_over_summary();
  if (scc_control.callbacks.on_report)
    scc_control.callbacks.on_report(fair_copy(PLAIN, 0)->bytes);
  scc_break_after_report();
}

void scc_halt(void) {
  scc_break_before_death();
  scc_wait_for_debugger(scc_control.options.sleep_before_dying, "before dying");
  void (*on_death)(void) = scc_control.callbacks.on_death;
  scc_control.callbacks.on_death = 0;
  if (on_death)
    on_death();
  if (scc_control.options.abort_on_error) {
    signal(SIGABRT, SIG_DFL);
    abort();
  }
  for (;;)
    scc_syscall(SYS_exit_group, scc_control.options.exitcode);
}

// A static link would warn about dlopen, and has no library to keep open.
#pragma weak dlopen
#pragma weak dladdr
#pragma weak dlsym

// Called from a handler, glibc's exit goes on with the remaining ones. It is looked up by name,
// since builds such as libpq's refuse a library that imports it.
static void fail_at_exit(void *unused) {
  (void)unused;
  if (!scc_unforked.errors_survived || !scc_control.options.exitcode)
    return;
  void (*finish)(int) = dlsym ? (void (*)(int))dlsym(RTLD_DEFAULT, "exit") : 0;
  if (finish)
    finish((int)scc_control.options.exitcode);
  scc_halt();
}

void scc_survive_error(void) {
  scc_unforked.errors_survived++;
  if (scc_control.has_process_part || scc_workspace.has_exit_handler)
    return;
  // This is a plain host, and the handler's library has to outlive its dlclose.
  scc_workspace.has_exit_handler = true;
  Dl_info library;
  if (dladdr && dlopen && dladdr((void *)fail_at_exit, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  __cxa_atexit(fail_at_exit, 0, 0);
}
