#include "Command.h"

#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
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

Expected<int> scc::report::runCommand(char *const *Command, const Collector &Reports) {
  sigset_t Awaited, CallersMask;
  sigemptyset(&Awaited);
  for (const int Signal : {SIGCHLD, SIGINT, SIGTERM})
    sigaddset(&Awaited, Signal);
  sigprocmask(SIG_BLOCK, &Awaited, &CallersMask);
  std::signal(SIGCHLD, SIG_DFL); // If it is ignored, the status is lost.
  const int Signals = signalfd(-1, &Awaited, SFD_CLOEXEC | SFD_NONBLOCK);
  if (Signals < 0)
    return errorCodeToError(errnoAsErrorCode());
  Expected<pid_t> Child = start(Command, CallersMask);
  if (!Child)
    return Child.takeError();

  constexpr int GraceMilliseconds = 3000;
  int StoppedBy = 0, Status = 0;
  for (bool IsOver = false; !IsOver;) {
    std::array<pollfd, 2> Events{{{Signals, POLLIN, 0}, {Reports.socket(), POLLIN, 0}}};
    IsOver = poll(Events.data(), Events.size(), StoppedBy ? GraceMilliseconds : -1) == 0;
    // Ctrl-C comes from the kernel. It has reached the command too, which may have a use for it.
    for (signalfd_siginfo Event{}; read(Signals, &Event, sizeof Event) > 0;) {
      if (Event.ssi_signo != SIGCHLD && Event.ssi_code != SI_KERNEL) {
        StoppedBy = static_cast<int>(Event.ssi_signo);
        kill(*Child, StoppedBy);
      }
    }
    IsOver |= waitpid(*Child, &Status, WNOHANG) != 0;
    if (Error Failure = Reports.receive())
      return Failure;
  }
  if (WIFSIGNALED(Status))
    errs() << "scc-report: '" << *Command << "' failed: " << strsignal(WTERMSIG(Status)) << '\n';
  if (const int Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : StoppedBy)
    return StatusOfSignals + Signal;
  return WEXITSTATUS(Status);
}
