#include "Run.h"

#include "Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;

namespace scc::driver {
namespace {

/// Runs in the child, between fork and exec.
struct PrepareChild : process::detail::handler {
  sigset_t CallersMask{};

  template <typename Executor> void on_exec_setup(Executor & /*Exec*/) const { // NOLINT(*-naming)
    prctl(PR_SET_PDEATHSIG, SIGTERM); // SIGKILL cannot be forwarded.
    sigprocmask(SIG_SETMASK, &CallersMask, nullptr);
  }
};

} // namespace

/// Returns the `@FILE` for a response file that lives in memory, so that nothing can be left behind.
static Expected<std::string> writeResponseFile(const Strings &Arguments) {
  int File = memfd_create("scc-clang-arguments", 0);
  if (File < 0)
    return createFileError("response file", errnoAsErrorCode());
  raw_fd_ostream Out(File, /*shouldClose=*/false);
  for (const std::string &Argument : Arguments) {
    sys::printArg(Out, Argument, /*Quote=*/true);
    Out << '\n';
  }
  Out.flush();
  if (std::error_code Failure = Out.error()) {
    Out.clear_error();
    return createFileError("response file", Failure);
  }
  return "@/proc/self/fd/" + std::to_string(File);
}

/// Clang leaves its objects behind when a signal ends it, so it gets a folder that we can remove.
/// Returns the folder, or nothing if clang is to find out for itself that there can be none.
static std::string redirectTemporaries() {
  SmallString<128> Prefix;
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Prefix);
  if (sys::fs::make_absolute(Prefix) ||
      sys::fs::createUniqueDirectory(Prefix + "/scc-clang", Folder))
    return "";
  setenv("TMPDIR", Folder.c_str(), /*overwrite=*/1);
  return Folder.str().str();
}

/// What a crashed clang leaves for a bug report, a script among it, is meant to stay.
static void removeTemporaries(StringRef Folder) {
  std::error_code Failure;
  bool HasReproducer = false;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    HasReproducer |= Entry->path().ends_with(".sh");
  if (!HasReproducer)
    std::ignore = sys::fs::remove_directories(Folder);
}

/// Forwards each of the blocked Signals but SIGCHLD until the child ends.
static void forwardSignals(process::child &Child, const sigset_t &Signals) {
  while (Child.running())
    if (int Signal = sigwaitinfo(&Signals, nullptr); Signal > 0 && Signal != SIGCHLD)
      kill(Child.id(), Signal);
}

[[noreturn]] static void dieBy(int Signal) {
  prctl(PR_SET_DUMPABLE, 0); // Our core would overwrite clang's.
  sigset_t None;
  sigemptyset(&None);
  std::signal(Signal, SIG_DFL);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  std::raise(Signal);
  constexpr int ShellSignalBase = 128;
  std::_Exit(ShellSignalBase + Signal); // The first process of a container cannot signal itself.
}

Expected<int> run(const Plan &P) {
  Strings Arguments = P.Arguments;
  if (!sys::commandLineFitsWithinSystemLimits(
          P.Program, SmallVector<StringRef>(Arguments.begin(), Arguments.end()))) {
    Expected<std::string> File = writeResponseFile(Arguments);
    if (!File)
      return File.takeError();
    Arguments = {*File};
  }

  std::signal(SIGCHLD, SIG_DFL); // Were it ignored, the child's status would be lost.
  sigset_t Signals;
  sigemptyset(&Signals);
  for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2})
    sigaddset(&Signals, Signal);
  PrepareChild Prepare;
  sigprocmask(SIG_BLOCK, &Signals, &Prepare.CallersMask);

  const std::string Temporaries = P.MakesTemporaries ? redirectTemporaries() : "";
  std::error_code Failure;
  process::child Child(process::exe = P.Program, process::args = Arguments, Prepare, Failure);
  if (!Failure)
    forwardSignals(Child, Signals);
  if (!Temporaries.empty())
    removeTemporaries(Temporaries);
  if (Failure)
    return createStringError("cannot run '" + P.Program + "': " + Failure.message());
  if (int Status = Child.native_exit_code(); WIFSIGNALED(Status))
    dieBy(WTERMSIG(Status));
  return Child.exit_code();
}

} // namespace scc::driver
