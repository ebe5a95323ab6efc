// scc-clang and scc-clang++. They parse the arguments (Request.h), plan one clang command that adds
// our plugins and runtime to them (Plan.h), and run it (Run.h).
#include "CompilerCache.h"
#include "Plan.h"
#include "Run.h"
#include "SccFlags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::driver;

/// Everything but clang is found from our own real path, so an installed tree can be moved.
static Installation findInstallation(const char *ProgramName) {
  std::string Self = sys::fs::getMainExecutable(ProgramName, nullptr);
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Self));
  return {SCC_CLANG, (Prefix + "/" SCC_LIB_DIR).str(), sys::path::parent_path(Self).str()};
}

static Error requireParts(const Strings &Parts) {
  for (const std::string &Part : Parts)
    if (!sys::fs::exists(Part))
      return createStringError("'" + Part + "' is missing; rebuild or reinstall scc-clang");
  return Error::success();
}

static Error requireFiles(const Plan &P) {
  if (!sys::fs::can_execute(P.Program))
    return createStringError("cannot find clang at '" + P.Program +
                             "'; install clang-22, or name it with -fscc-clang=PATH");
  for (const std::string &File : P.PluginInputs) {
    sys::fs::file_status Status;
    std::error_code Failure = sys::fs::status(File, Status);
    if (!Failure && sys::fs::is_directory(Status))
      Failure = std::make_error_code(std::errc::is_a_directory);
    if (Failure)
      return createStringError("cannot read '" + File + "': " + Failure.message());
  }
  return requireParts(P.Parts);
}

static Error answerQuery(const Request &R, const Installation &Install) {
  if (R.Scc.Asked == Query::Help) {
    printHelp(outs());
    return Error::success();
  }
  Strings Paths = R.Scc.Asked == Query::PrintPlugin ? Strings{Install.passPlugin()}
                                                    : runtimeArchives(R, Install);
  if (Error E = requireParts(Paths))
    return E;
  for (const std::string &Path : Paths)
    outs() << Path << '\n';
  return Error::success();
}

int main(int Argc, char **Argv) {
  const char *ProgramName = Argc > 0 ? Argv[0] : "scc-clang";
  ExitOnError Check((sys::path::filename(ProgramName) + ": error: ").str());

  Installation Install = findInstallation(ProgramName);
  const ArrayRef<const char *> Arguments(Argv + std::min(Argc, 1), Argv + Argc);
  Request R =
      Check(parseRequest(ProgramName, Arguments, {Install.Clang, vfs::getRealFileSystem()}));
  if (R.Scc.Asked != Query::None) {
    Check(answerQuery(R, Install));
    return 0;
  }

  bool UnderCache = calledByCcache();
  Plan P = Check(makePlan(R, Install, UnderCache));
  Check(requireFiles(P));
  if (UnderCache && Check(refuseCaching(P, R)))
    return 0;
  int Status = Check(run(P));
  if (Status == 0 && UnderCache && R.Makes == Goal::Preprocess)
    Check(appendCacheMarkers(P, R.Output));
  return Status;
}
