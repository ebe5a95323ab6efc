// Test harnesses keep a test's stderr to themselves, and show only that it failed. So a report is also
// written to the stderr of the nearest one among this process and its ancestors.
#include "output.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef SYS_pidfd_getfd // From Linux 5.6 on, which an older sysroot does not know.
#define SYS_pidfd_open 434
#define SYS_pidfd_getfd 438
#endif

static const char *proc_path(long process, const char *rest, int number) {
  snprintf(scc_workspace.path, PATH_MAX, number < 0 ? "/proc/%ld/%s" : "/proc/%ld/%s/%d", process,
           rest, number);
  return scc_workspace.path;
}

// Returns the length. The text is in the workspace's field.
static size_t read_about(long process, const char *name) {
  long file = scc_syscall(SYS_open, proc_path(process, name, -1), O_RDONLY | O_CLOEXEC);
  long length = scc_syscall(SYS_read, file, scc_workspace.field, sizeof scc_workspace.field - 1);
  scc_syscall(SYS_close, file);
  length = length < 0 ? 0 : length;
  scc_workspace.field[length] = 0;
  return (size_t)length;
}

const char *scc_command_line(long process) {
  char *text = scc_workspace.field;
  for (size_t at = 0, length = read_about(process, "cmdline"); at + 1 < length; at++)
    text[at] = text[at] ? text[at] : ' ';
  return text;
}

static long parent_of(long process) {
  read_about(process, "stat"); // As in `42 (name) S 41`.
  const char *name_end = strrchr(scc_workspace.field, ')');
  return name_end ? strtol(name_end + 4, 0, 10) : 0;
}

enum harness { NO_HARNESS, HIDES_OUTPUT, CAPTURES_ITSELF, SHOWS_OUTPUT };

static enum harness classify(long process) {
  enum { LATEST_NAME = 2 }; // As in `python3 -m pytest`.
  enum harness harness = NO_HARNESS;
  const char *word = scc_workspace.field, *end = word + read_about(process, "cmdline");
  for (int number = 0; word < end; word += scc_length(word) + 1, number++) {
    const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    if (number <= LATEST_NAME && scc_is_among(name, "pytest pytest-3 py.test "))
      return CAPTURES_ITSELF;
    if (number <= LATEST_NAME && scc_is_among(name, "test-driver tap-driver.sh "))
      return HIDES_OUTPUT;
    if (number <= LATEST_NAME && scc_is_among(name, "ctest meson meson.py "))
      harness = getenv("CTEST_OUTPUT_ON_FAILURE") ? SHOWS_OUTPUT : HIDES_OUTPUT;
    if (harness && scc_is_among(word, "-v -V -VV --verbose --extra-verbose --output-on-failure "
                                      "--print-errorlogs "))
      return SHOWS_OUTPUT;
  }
  return harness;
}

static struct stat file_of(long process, int descriptor) {
  struct stat file = {0};
  scc_syscall(SYS_stat, proc_path(process, "fd", descriptor), &file);
  return file;
}

static bool is_same_file(struct stat a, struct stat b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// pytest copies its stderr aside, opens a temporary file, and puts that in stderr's place.
static int saved_stderr_of_pytest(long process) {
  enum { MOST_DESCRIPTORS = 64 };
  struct stat capture = file_of(process, STDERR_FILENO);
  for (int next = 4; S_ISREG(capture.st_mode) && !capture.st_nlink && next < MOST_DESCRIPTORS;
       next++)
    if (is_same_file(capture, file_of(process, next)))
      return next - 1;
  return STDERR_FILENO;
}

// A regular file that is opened anew has a position of its own, and its owner would write over us.
static long borrow(long process, int descriptor) {
  if (!S_ISREG(file_of(process, descriptor).st_mode))
    return scc_syscall(SYS_open, proc_path(process, "fd", descriptor),
                       O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  long handle = scc_syscall(SYS_pidfd_open, process, 0);
  long file = scc_syscall(SYS_pidfd_getfd, handle, descriptor, 0);
  scc_syscall(SYS_close, handle);
  return file;
}

void scc_write_to_harness(const struct scc_text *text) {
  long self = scc_syscall(SYS_getpid), process = self;
  enum harness harness = NO_HARNESS;
  while (process > 0 && !(harness = classify(process)))
    process = parent_of(process);
  if (harness == NO_HARNESS || harness == SHOWS_OUTPUT)
    return;
  int descriptor = harness == CAPTURES_ITSELF ? saved_stderr_of_pytest(process) : STDERR_FILENO;
  if (is_same_file(file_of(process, descriptor), file_of(self, STDERR_FILENO)))
    return;
  long file = process == self ? scc_syscall(SYS_dup, descriptor) : borrow(process, descriptor);
  if (file < 0)
    return;
  scc_write_to_stream((int)file, text);
  scc_syscall(SYS_close, file);
}
