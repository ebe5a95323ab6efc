// Gets a finished report out, and deals with the process afterwards.
#include "draft.h"

#include "shared/control.h"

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

// The draft as it is shown, without its notes.
static const struct scc_text *fair_copy(bool coloured) {
  struct scc_text *copy = &scc_workspace.spare;
  copy->length = 0;
  for (const char *line = scc_workspace.draft.bytes, *end; *line; line = *end ? end + 1 : end) {
    end = scc_line_end(line);
    if (scc_starts_with(line, SCC_NOTE))
      continue;
    const char *colour = coloured ? colour_of(line) : "", *ending = *colour ? "\33[0m\n" : "\n";
    scc_append(copy, colour, strlen(colour));
    scc_append(copy, line, (size_t)(end - line));
    scc_append(copy, ending, strlen(ending));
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

// Appends to PREFIX SUFFIX.PID.
static bool append_to_log(const char *prefix, const char *suffix) {
  char *path = scc_workspace.path;
  snprintf(path, sizeof scc_workspace.path, "%s%s.%ld", prefix, suffix, scc_syscall(SYS_getpid));
  long file = scc_syscall(SYS_open, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) {
    scc_print("scc-clang: cannot write this report to '%s': %s\n", path,
              strerrordesc_np((int)-file));
    return false;
  }
  write_all(file, fair_copy(false));
  scc_syscall(SYS_close, file);
  return true;
}

void scc_publish_note(void) {
  const char *log = scc_control.options.log_path;
  int stream = log ? STDERR_FILENO : scc_control.options.log_file;
  if (log && strcmp(log, "stdout") == 0)
    stream = STDOUT_FILENO;
  else if (log && strcmp(log, "stderr") != 0 && append_to_log(log, ""))
    return;
  write_all(stream, fair_copy(wants_colour(stream)));
}

void scc_publish_report(void) {
  if (scc_control.options.report_folder)
    append_to_log(scc_control.options.report_folder, "/report");
  scc_publish_note();
  if (scc_control.callbacks.on_report)
    scc_control.callbacks.on_report(fair_copy(false)->bytes);
}

void scc_halt(void) {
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
  if (!scc_unforked.errors_survived)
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
