// Gets a finished report out, and deals with the process afterwards.
#include "draft.h"

#include "log.h"
#include "shared/control.h"
#include "shared/notices.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void write_all(long file, const struct scc_text *text) {
  for (size_t done = 0; done < text->length;) {
    long count = scc_syscall(SYS_write, file, text->bytes + done, text->length - done);
    if (count < 0 && count != -EINTR && count != -EAGAIN)
      return;
    done += count > 0 ? (size_t)count : 0;
  }
}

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

static void append_text(struct scc_text *copy, const char *text) {
  scc_append(copy, text, scc_length(text));
}

static bool is_hidden(const char *line, enum copy_kind kind) {
  bool hides_summary = !scc_control.options.print_summary || scc_control.callbacks.on_summary;
  return scc_starts_with(line, SCC_NOTE) ||
         (kind != FOR_SCC_REPORT && hides_summary && scc_starts_with(line, "SUMMARY: "));
}

// The draft as it is shown, without its notes.
static const struct scc_text *fair_copy(enum copy_kind kind) {
  struct scc_text *copy = &scc_workspace.spare;
  copy->length = 0;
  copy->bytes[0] = 0;
  for (const char *line = scc_workspace.draft.bytes, *end; *line; line = *end ? end + 1 : end) {
    end = scc_line_end(line);
    if (scc_starts_with(line, SCC_SHOWN_NOTE))
      line += sizeof SCC_SHOWN_NOTE - 1;
    else if (is_hidden(line, kind))
      continue;
    const char *colour = kind == COLOURED ? colour_of(line) : "";
    append_text(copy, colour);
    if (scc_control.options.log_exe_name && scc_starts_with(line, "==")) {
      append_text(copy, "==");
      append_text(copy, scc_executable_name());
    }
    scc_append(copy, line, (size_t)(end - line));
    append_text(copy, *colour ? "\33[0m\n" : "\n");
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

// `file` is the result of opening `path`. A failure is added to the draft.
static bool write_file(long file, const char *path, enum copy_kind kind) {
  if (file < 0) {
    scc_print("scc-clang: cannot write this report to '%s': %s\n", path,
              strerrordesc_np((int)-file));
    return false;
  }
  write_all(file, fair_copy(kind));
  scc_syscall(SYS_close, file);
  return true;
}

void scc_publish_note(void) {
  const char *log = scc_log_name();
  if (!*log || !write_file(scc_open_log(), log, PLAIN))
    write_all(scc_log_stream(), fair_copy(wants_colour(scc_log_stream()) ? COLOURED : PLAIN));
  if (scc_control.callbacks.on_print)
    scc_control.callbacks.on_print(fair_copy(PLAIN)->bytes);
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
  if (options->report_folder) {
    char *path = scc_workspace.path;
    snprintf(path, PATH_MAX, "%s/report.%ld", options->report_folder, scc_syscall(SYS_getpid));
    write_file(scc_syscall(SYS_open, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), path,
               FOR_SCC_REPORT);
  }
  scc_publish_note();
  if (scc_control.callbacks.on_summary && options->print_summary)
    hand_over_summary();
  if (scc_control.callbacks.on_report)
    scc_control.callbacks.on_report(fair_copy(PLAIN)->bytes);
}

void scc_halt(void) {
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
  if (scc_control.watches_exit)
    return;
  // This is a plain host, and the handler's library has to outlive its dlclose.
  scc_control.watches_exit = true;
  Dl_info library;
  if (dladdr && dlopen && dladdr((void *)fail_at_exit, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  __cxa_atexit(fail_at_exit, 0, 0);
}
