// Runs scc-explain as a filter over the draft.
#include "draft.h"

#include "shared/control.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Where the toolchain was when this module was compiled.
SCC_OPTIONAL extern const char __scc_explain_path[];

// A program may have a `clone` of its own.
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

static bool can_run(const char *path) { return scc_syscall(SYS_access, path, X_OK) == 0; }

// A set-user-ID program would run whatever its caller had put there.
static const char *search_path(void) {
  if (getauxval(AT_SECURE))
    return 0;
  for (char **variable = __environ; variable && *variable; variable++) {
    if (!scc_starts_with(*variable, "PATH="))
      continue;
    for (const char *folder = *variable + 5, *end = folder; *end; folder = end + 1) {
      for (end = folder; *end && *end != ':';)
        end++;
      snprintf(scc_workspace.path, sizeof scc_workspace.path, "%.*s/scc-explain",
               (int)(end - folder), folder);
      if (*folder == '/' && can_run(scc_workspace.path))
        return scc_workspace.path;
    }
  }
  return 0;
}

static const char *find_helper(void) {
  if (scc_control.options.explain_path)
    return scc_control.options.explain_path;
  return scc_is_linked(__scc_explain_path) && can_run(__scc_explain_path) ? __scc_explain_path
                                                                          : search_path();
}

struct launch {
  const char *program;
  int channel;
};

// The environment is empty, since the program's LD_PRELOAD and LD_LIBRARY_PATH could break LLVM.
static int start_helper(void *argument) {
  enum { SNAPSHOT = 3, OUT_OF_THE_WAY = 10 };
  const struct launch *launch = argument;
  long channel = scc_syscall(SYS_fcntl, launch->channel, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
  long snapshot = scc_workspace.has_snapshot ? scc_syscall(SYS_fcntl, scc_workspace.snapshot,
                                                           F_DUPFD_CLOEXEC, OUT_OF_THE_WAY)
                                             : -1;
  scc_syscall(SYS_dup2, channel, STDIN_FILENO);
  scc_syscall(SYS_dup2, channel, STDOUT_FILENO);
  bool has_snapshot = scc_syscall(SYS_dup2, snapshot, SNAPSHOT) == SNAPSHOT;
  const char *arguments[] = {launch->program, "--notes", has_snapshot ? "--stack-fd=3" : 0, 0};
  const char *environment[] = {0};
  scc_syscall(SYS_execve, launch->program, arguments, environment);
  return 1;
}

static void send_text(int channel, const struct scc_text *text) {
  for (size_t sent = 0; sent < text->length;) {
    long count =
        scc_syscall(SYS_sendto, channel, text->bytes + sent, text->length - sent, MSG_NOSIGNAL);
    if (count < 0)
      break;
    sent += (size_t)count;
  }
}

static int line_length(const char *text) { return (int)(scc_line_end(text) - text); }

// Notes, and not arguments, since an older scc-explain passes over a note that it does not know.
static void send_style(int channel, const char *format) {
  const struct scc_options *options = &scc_control.options;
  const char *prefix = options->strip_path_prefix ? options->strip_path_prefix : "";
  struct scc_text *text = &scc_workspace.spare;
#define STYLE(rest) SCC_NOTE "style " rest "\n"
  snprintf(text->bytes, sizeof text->bytes,
           STYLE("strip_path_prefix %.*s") STYLE("stack_trace_format %.*s")
               STYLE("dedup_token_length %zu") STYLE("demangle %d")
                   STYLE("symbolize_inline_frames %d") STYLE("symbolize_vs_style %d"),
           line_length(prefix), prefix, line_length(format), format, options->dedup_token_length,
           options->demangle, options->symbolize_inline_frames, options->symbolize_vs_style);
  text->length = scc_length(text->bytes);
  send_text(channel, text);
}

static void exchange(int channel, const struct scc_text *question, struct scc_text *answer) {
  send_text(channel, question);
  scc_syscall(SYS_shutdown, channel, SHUT_WR);
  answer->length = 0;
  for (long count; (count = scc_syscall(SYS_read, channel, answer->bytes + answer->length,
                                        sizeof answer->bytes - 1 - answer->length)) > 0;)
    answer->length += (size_t)count;
  answer->bytes[answer->length] = 0;
}

// The exit status is no guide, since the program may reap the child or ignore SIGCHLD.
static bool is_complete(const struct scc_text *answer) {
  static const char last_line[] = SCC_NOTE "end\n";
  size_t length = sizeof last_line - 1;
  return answer->length >= length &&
         scc_starts_with(answer->bytes + answer->length - length, last_line);
}

void scc_explain_draft(void) { scc_explain_draft_as(scc_control.options.stack_trace_format); }

void scc_explain_draft_as(const char *format) {
  const char *program = scc_control.options.symbolize ? find_helper() : 0;
  int ends[2] = {-1, -1};
  if (!program || scc_syscall(SYS_socketpair, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return;
  // The child shares our memory until it execs, so no handler of the program may run in it.
  uint64_t all = UINT64_MAX, blocked = 0;
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &blocked, sizeof all);
  struct launch launch = {program, ends[1]};
  int child = __clone(start_helper, scc_workspace.spawn_stack + sizeof scc_workspace.spawn_stack,
                      CLONE_VM | CLONE_VFORK, &launch);
  scc_syscall(SYS_close, ends[1]);
  struct scc_text *draft = &scc_workspace.draft, *answer = &scc_workspace.spare;
  send_style(ends[0], format ? format : "");
  exchange(ends[0], draft, answer);
  scc_syscall(SYS_close, ends[0]);
  if (child > 0)
    scc_syscall(SYS_wait4, child, 0, __WALL);
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, 0, sizeof all);
  if (is_complete(answer)) {
    draft->length = 0;
    scc_append(draft, answer->bytes, answer->length);
  }
}
