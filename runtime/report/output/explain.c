// Runs scc-explain as a filter over the draft.
#include "report/draft.h"

#include "errand.h"
#include "report/collector.h"
#include "shared/control.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Where the toolchain was when this module was compiled.
SCC_OPTIONAL extern const char __scc_explainer[];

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
  return scc_is_linked(__scc_explainer) && can_run(__scc_explainer) ? __scc_explainer
                                                                    : search_path();
}

// An errand starts with the first two descriptors free, so a socket pair lands there.
enum { OUR_END = STDIN_FILENO, HELPERS_END = STDOUT_FILENO, SNAPSHOT = 3 };

// Makes a sparse file with the live frames' bytes at their addresses.
static bool take_snapshot(void) {
  enum { SPARE_FOR_HELPER = 3 };
  const struct scc_progress *progress = &scc_workspace.progress;
  long probe = scc_syscall(SYS_fcntl, STDIN_FILENO, F_DUPFD_CLOEXEC, SNAPSHOT + SPARE_FOR_HELPER);
  long file = probe < 0 ? probe : scc_syscall(SYS_memfd_create, "scc-stack", 0);
  for (const struct scc_range *frame = progress->frames;
       file >= 0 && frame < progress->frames + progress->frame_count; frame++)
    scc_syscall(SYS_pwrite64, file, frame->low, frame->high - frame->low, frame->low);
  return scc_syscall(SYS_dup2, file, SNAPSHOT) == SNAPSHOT;
}

// The environment is empty, since the program's LD_PRELOAD and LD_LIBRARY_PATH could break LLVM.
static int become_helper(void *program) {
  scc_syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  scc_syscall(SYS_dup2, HELPERS_END, STDIN_FILENO);
  if (scc_syscall(SYS_fcntl, STDERR_FILENO, F_GETFD) < 0) // Or the snapshot would land there.
    scc_syscall(SYS_dup2, HELPERS_END, STDERR_FILENO);
  const char *arguments[] = {program, "--records", take_snapshot() ? "--stack-fd=3" : 0, 0};
  const char *environment[] = {0};
  scc_syscall(SYS_execve, program, arguments, environment);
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

static void send_style(int channel, const char *format) {
  const struct scc_options *options = &scc_control.options;
  struct scc_text *text = &scc_workspace.spare;
  scc_clear(text);
  SCC_APPEND_RECORD(text, "style", "stack_trace_format", format);
  SCC_APPEND_RECORD(text, "style", "strip_path_prefix", options->strip_path_prefix);
  SCC_APPEND_RECORD(text, "style", "statements", SCC_NUMBER(scc_has_collector()));
#define SEND(name) SCC_APPEND_RECORD(text, "style", #name, SCC_NUMBER(options->name))
  SEND(dedup_token_length);
  SEND(demangle);
  SEND(symbolize_inline_frames);
  SEND(symbolize_vs_style);
  SEND(full_stacks);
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

// The exit status is no guide, since the program may ignore SIGCHLD.
static bool is_complete(const struct scc_text *answer) {
  static const char last_line[] = "\nexplained\n";
  size_t length = sizeof last_line - 1;
  return answer->length >= length &&
         scc_starts_with(answer->bytes + answer->length - length, last_line);
}

struct consultation {
  const char *format;
  bool has_begun, was_answered;
};

static void consult_helper(void *argument) {
  struct consultation *consultation = argument;
  consultation->has_begun = true;
  scc_syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  const char *program = find_helper();
  int ends[2];
  if (!program || scc_syscall(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, ends))
    return;
  long helper = scc_start_child(become_helper, (void *)program, scc_workspace.spawn_stack,
                                sizeof scc_workspace.spawn_stack, 0);
  if (helper < 0)
    return;
  scc_syscall(SYS_close, HELPERS_END);
  send_style(OUR_END, consultation->format);
  exchange(OUR_END, &scc_workspace.draft, &scc_workspace.spare);
  scc_syscall(SYS_close, OUR_END);
  scc_syscall(SYS_wait4, helper, 0, __WALL);
  consultation->was_answered = is_complete(&scc_workspace.spare);
}

void scc_explain_draft(void) { scc_explain_draft_as(scc_control.options.stack_trace_format); }

void scc_explain_draft_as(const char *format) {
  const struct scc_options *options = &scc_control.options;
  struct consultation consultation = {.format = format};
  if (!options->symbolize)
    return;
  if (!scc_run_errand(consult_helper, &consultation, options->explain_timeout) &&
      consultation.has_begun)
    scc_print("scc-clang: scc-explain did not answer in time; run it on this report for the names, "
              "or raise explain_timeout\n");
  if (consultation.was_answered) {
    scc_clear(&scc_workspace.draft);
    scc_append(&scc_workspace.draft, scc_workspace.spare.bytes, scc_workspace.spare.length);
  }
}
