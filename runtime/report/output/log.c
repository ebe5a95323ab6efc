#include "log.h"

#include "report/draft.h"
#include "shared/control.h"
#include "shared/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *or_else(const char *text, const char *otherwise) {
  return text ? text : otherwise;
}

static int print_field(char *out, size_t room, char letter) {
  const char *program = scc_executable_path(), *name = scc_executable_name();
  switch (letter) {
  case 'p':
    return snprintf(out, room, "%ld", scc_syscall(SYS_getpid));
  case 'b':
    return snprintf(out, room, "%s", name);
  case 'd':
    return snprintf(out, room, "%.*s", (int)(name - program), program);
  case 'H':
    return snprintf(out, room, "%s", or_else(secure_getenv("HOME"), ""));
  case 't':
    return snprintf(out, room, "%s", or_else(secure_getenv("TMPDIR"), "/tmp"));
  default:
    return snprintf(out, room, "%c", letter);
  }
}

void scc_expand_path(char *out, const char *pattern, const char *letters) {
  size_t length = 0;
  for (; *pattern && length < PATH_MAX - 1; pattern++) {
    if (*pattern == '%' && pattern[1] && strchr(letters, pattern[1]))
      length += (size_t)print_field(out + length, PATH_MAX - length, *++pattern);
    else
      out[length++] = *pattern;
  }
  out[scc_min(length, PATH_MAX - 1)] = 0;
}

// Not in the workspace, since a program may ask for the name while another thread reports.
static char name[PATH_MAX];

const char *scc_log_name(void) {
  const struct scc_options *options = &scc_control.options;
  if (!options->log_path || scc_is_among(options->log_path, "stdout stderr "))
    return "";
  scc_expand_path(name, options->log_path, options->expand_log_path ? "Htp%" : "");
  size_t length = scc_length(name);
  snprintf(name + length, sizeof name - length, "%s%s.%ld%s", options->log_exe_name ? "." : "",
           options->log_exe_name ? scc_executable_name() : "", scc_syscall(SYS_getpid),
           or_else(options->log_suffix, ""));
  return name;
}

void scc_make_log_folders(void) {
  if (!scc_control.options.expand_log_path || !*scc_log_name())
    return;
  for (char *slash = name; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    scc_syscall(SYS_mkdir, name, 0777);
    *slash = '/';
  }
}

int scc_log_stream(void) {
  const char *path = scc_control.options.log_path;
  if (!path)
    return scc_control.options.log_file;
  return scc_is_same_text(path, "stdout") ? STDOUT_FILENO : STDERR_FILENO;
}

void scc_log_to_path(const char *path) {
  scc_control.options.log_path = path && *path ? scc_keep_text(path) : 0;
  scc_control.options.log_file = STDERR_FILENO;
}

void scc_log_to_stream(int stream) {
  scc_control.options.log_path = 0;
  scc_control.options.log_file = stream;
}
