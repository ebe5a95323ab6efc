#include "Command.h"

#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace scc;
using namespace std::chrono_literals;
using namespace scc::report;

constexpr int StatusOfSignals = 128;

static Expected<pid_t> start(char *const *Command, const sigset_t &Mask) {
  posix_spawnattr_t Settings;
  posix_spawnattr_init(&Settings);
  posix_spawnattr_setsigmask(&Settings, &Mask);
  posix_spawnattr_setflags(&Settings, POSIX_SPAWN_SETSIGMASK);
  pid_t Child = 0;
  const int Failure = posix_spawnp(&Child, *Command, nullptr, &Settings, Command, environ);
  posix_spawnattr_destroy(&Settings);
  if (Failure == ENOENT)
    return createStringError(Twine("cannot find '") + *Command + "'");
  if (Failure)
    return createStringError(Twine("cannot run '") + *Command + "': " + std::strerror(Failure));
  return Child;
}

namespace {

using Clock = std::chrono::steady_clock;

struct Family {
  pid_t Child = 0;
  /// The child's, once it has ended.
  std::optional<int> Status;
  bool HasDescendants = true;
  int StoppedBy = 0;
  Clock::time_point Deadline = Clock::time_point::max();

  void endWithin(Clock::duration Time) { Deadline = std::min(Deadline, Clock::now() + Time); }

  void passOnSignals(int Signals) {
    for (signalfd_siginfo Event{}; read(Signals, &Event, sizeof Event) > 0;) {
      // Ctrl-C comes from the kernel. It has reached the command too, which may have a use for it.
      if (Event.ssi_signo == SIGCHLD || Event.ssi_signo == SIGPIPE ||
          (Event.ssi_signo == SIGINT && Event.ssi_code == SI_KERNEL && !Status))
        continue;
      StoppedBy = static_cast<int>(Event.ssi_signo);
      if (!Status)
        kill(Child, StoppedBy);
      endWithin(Status ? 0s : 3s);
    }
  }

  void reap(unsigned Seconds) {
    int Result = 0;
    pid_t Ended = 0;
    while ((Ended = waitpid(-1, &Result, WNOHANG)) > 0) {
      if (Ended == Child) {
        Status = Result;
        endWithin(std::chrono::seconds(Seconds));
      }
    }
    HasDescendants = Ended == 0;
  }
};

} // namespace

static Error noteStillRunning(Collector &Reports, unsigned Seconds) {
  Expected<std::vector<Record>> Running = Reports.sweep();
  if (!Running || !Seconds)
    return Running.takeError();
  for (const Record &Process : *Running)
    if (Error Failure = Reports.add(
            {"unchecked", Process[1], "the end of process " + Process[2].str() + " was not seen",
             "it still ran when the wait was over",
             "have the tests stop it, or give --wait more seconds, or 0 to let it be"}))
      return Failure;
  return Error::success();
}

Expected<int> scc::report::runCommand(char *const *Command, Collector &Reports, Waiting How) {
  sigset_t Awaited, CallersMask;
  sigprocmask(SIG_BLOCK, nullptr, &CallersMask);
  sigemptyset(&Awaited);
  for (const int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction Action{};
    sigaction(Signal, nullptr, &Action);
    if (Signal != SIGHUP || Action.sa_handler != SIG_IGN) // as under nohup
      sigaddset(&Awaited, Signal);
  }
  sigprocmask(SIG_BLOCK, &Awaited, nullptr);
  std::signal(SIGCHLD, SIG_DFL); // If it is ignored, the status is lost.
  const int Signals = signalfd(-1, &Awaited, SFD_CLOEXEC | SFD_NONBLOCK);
  if (Signals < 0)
    return errorCodeToError(errnoAsErrorCode());
  prctl(PR_SET_CHILD_SUBREAPER, 1); // Orphans become our children, so we see them end.
  Expected<pid_t> Child = start(Command, CallersMask);
  if (!Child)
    return Child.takeError();

  constexpr auto Tick = 500ms;
  Family Run;
  Run.Child = *Child;
  for (auto NextTick = Clock::now() + Tick; Run.HasDescendants && Clock::now() < Run.Deadline;) {
    std::array<pollfd, 2> Events{{{Signals, POLLIN, 0}, {Reports.socket(), POLLIN, 0}}};
    poll(Events.data(), Events.size(), Tick.count());
    Run.passOnSignals(Signals);
    Run.reap(How.Seconds);
    if (Error Failure = Reports.receive())
      return Failure;
    if (Clock::now() < NextTick)
      continue;
    Expected<std::vector<Record>> Running = Reports.sweep();
    if (!Running)
      return Running.takeError();
    How.OnTick(Reports.endedProcesses() + Running->size());
    NextTick = Clock::now() + Tick;
  }
  if (Error Failure = noteStillRunning(Reports, How.Seconds))
    return Failure;
  const int Status = Run.Status.value_or(0);
  if (WIFSIGNALED(Status))
    errs() << "scc-report: '" << *Command << "' failed: " << strsignal(WTERMSIG(Status)) << '\n';
  if (const int Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : Run.StoppedBy)
    return StatusOfSignals + Signal;
  return WEXITSTATUS(Status);
}
