#include "errand.h"

#include "report/draft.h"

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A program may have a `clone` of its own.
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

#define SIGNAL(name) ((uint64_t)1 << (SIG##name - 1))

void scc_hold_signals(void) {
  // A fault that is blocked ends the process.
  const uint64_t held =
      ~(SIGNAL(BUS) | SIGNAL(FPE) | SIGNAL(ILL) | SIGNAL(SEGV) | SIGNAL(SYS) | SIGNAL(TRAP));
  struct scc_progress *progress = &scc_workspace.progress;
  if (!progress->holds_signals)
    progress->holds_signals =
        !scc_syscall(SYS_rt_sigprocmask, SIG_BLOCK, &held, &progress->signal_mask, sizeof held);
}

void scc_release_signals(void) {
  struct scc_progress *progress = &scc_workspace.progress;
  if (!progress->holds_signals)
    return;
  progress->holds_signals = false;
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &progress->signal_mask, 0, sizeof(uint64_t));
}

void scc_drop_signal(int number) {
  const uint64_t signal = (uint64_t)1 << (number - 1);
  if (scc_workspace.progress.holds_signals)
    scc_syscall(SYS_rt_sigtimedwait, &signal, 0, &(struct timespec){0}, sizeof signal);
}

static bool is_asked_to_end(void) {
  uint64_t pending = 0;
  scc_syscall(SYS_rt_sigpending, &pending, sizeof pending);
  return pending & ~scc_workspace.progress.signal_mask &
         (SIGNAL(HUP) | SIGNAL(INT) | SIGNAL(QUIT) | SIGNAL(TERM));
}

// The child sends no SIGCHLD, so the program's wait does not see it. gdb would take it for a thread.
long scc_start_child(int (*function)(void *), void *argument, char *stack, size_t size,
                     _Atomic int *running) {
  return __clone(function, stack + size, CLONE_VM | CLONE_UNTRACED | CLONE_CHILD_CLEARTID, argument,
                 0, 0, running);
}

static void make_room_for_descriptors(void) {
  enum { ENOUGH = 64 };
  struct rlimit limit = {0, 0};
  scc_syscall(SYS_getrlimit, RLIMIT_NOFILE, &limit);
  if (scc_syscall(SYS_setrlimit, RLIMIT_NOFILE, &((struct rlimit){ENOUGH, ENOUGH})))
    scc_syscall(SYS_setrlimit, RLIMIT_NOFILE, &((struct rlimit){limit.rlim_max, limit.rlim_max}));
  for (int file = 0; file < ENOUGH; file++)
    if (file != STDERR_FILENO)
      scc_syscall(SYS_close, file);
  scc_syscall(SYS_close_range, ENOUGH, UINT_MAX, 0); // From Linux 5.9 on.
}

struct errand {
  void (*work)(void *);
  void *argument;
};

static int run(void *argument) {
  const struct errand *errand = argument;
  const uint64_t all = UINT64_MAX;
  scc_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, 0, sizeof all);
  make_room_for_descriptors();
  errand->work(errand->argument);
  return 0;
}

bool scc_run_errand(void (*work)(void *), void *argument, size_t seconds) {
  // Naps are counted in place of reading a clock, so that time spent stopped costs nothing.
  enum { NAPS_PER_SECOND = 20 };
  const struct timespec nap = {0, 1000000000 / NAPS_PER_SECOND};
  _Atomic int running = 1;
  struct errand errand = {work, argument};
  scc_hold_signals();
  long child = scc_start_child(run, &errand, scc_workspace.errand_stack,
                               sizeof scc_workspace.errand_stack, &running);
  if (child < 0)
    return false;
  size_t naps_left = (seconds ? scc_min(seconds, UINT_MAX) : UINT_MAX) * NAPS_PER_SECOND;
  for (; running && naps_left; naps_left--) {
    scc_syscall(SYS_futex, &running, FUTEX_WAIT, 1, &nap);
    if (naps_left > NAPS_PER_SECOND && running && is_asked_to_end())
      naps_left = NAPS_PER_SECOND;
  }
  bool finished = !running;
  if (!finished)
    scc_syscall(SYS_kill, child, SIGKILL);
  scc_syscall(SYS_wait4, child, 0, __WALL);
  return finished;
}
