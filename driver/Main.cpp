// scc-clang and scc-clang++. They parse the arguments (Request.h), plan one clang command that adds
// our plugins and runtime to them (Plan.h), and run it (Run.h).
#include "CompilerCache.h"
#include "Plan.h"
#include "Run.h"
#include "SccFlags.h"
#include "StaleInputs.h"
#include "Toolchain.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::driver;

/// Everything is found from our own real path, so an installed tree can be moved. Unless a package
/// has put clang beside us, it is the one that built us.
static Installation findInstallation(const char *ProgramName) {
  const std::string Self = sys::fs::getMainExecutable(ProgramName, nullptr);
  const StringRef Folder = sys::path::parent_path(Self);
  const std::string Beside = (Folder + "/clang-" + Twine(LLVM_VERSION_MAJOR)).str();
  return {sys::fs::exists(Beside) ? Beside : SCC_CLANG,
          (sys::path::parent_path(Folder) + "/" SCC_LIB_DIR).str(), Folder.str(),
          /*PluginSuffix=*/""};
}

static Error requireParts(const Strings &Parts) {
  for (const std::string &Part : Parts)
    if (!sys::fs::exists(Part))
      return createStringError("'" + Part + "' is missing; rebuild or reinstall scc-clang");
  return Error::success();
}

static Error requireFiles(const Plan &P) {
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

/// A project's tests may put its checked zlib or libffi on the library path, where clang then loads it too.
/// Nobody expects clang to be checked, and test harnesses take the warning for the compiler's.
static void silenceCheckedLibrariesInClang() {
  const char *Options = getenv("SCC_OPTIONS");
  setenv("SCC_OPTIONS", (Twine(Options ? Options : "") + ":warn_unchecked=0").str().c_str(),
         /*overwrite=*/1);
}

int main(int Argc, char **Argv) {
  const char *ProgramName = Argc > 0 ? Argv[0] : "scc-clang";
  ExitOnError Check((sys::path::filename(ProgramName) + ": error: ").str());

  Installation Install = findInstallation(ProgramName);
  const ArrayRef<const char *> Arguments(Argv + std::min(Argc, 1), Argv + Argc);
  Request R =
      Check(parseRequest(ProgramName, Arguments, {Install.Clang, vfs::getRealFileSystem()}));
  if (!R.Scc.Clang.empty())
    Install.Clang = R.Scc.Clang;
  if (R.Makes != Goal::PassThrough || R.Scc.Asked == Query::PrintPlugin)
    Install.PluginSuffix = Check(choosePlugins(Install));
  if (R.Scc.Asked != Query::None) {
    Check(answerQuery(R, Install));
    return 0;
  }

  bool UnderCache = calledByCcache();
  Plan P = Check(makePlan(R, Install, UnderCache));
  Check(requireToolchain(P, R));
  Check(requireFiles(P));
  if (UnderCache && Check(refuseCaching(P, R)))
    return 0;
  silenceCheckedLibrariesInClang();
  int Status = Check(run(P));
  if (Status != 0 && R.Makes >= Goal::SharedLibrary)
    for (const std::string &Path : findStaleInputs(R.Link))
      errs() << sys::path::filename(ProgramName) << ": error: '" << Path
             << "' was compiled by another version of scc-clang; rebuild it\n";
  if (Status == 0 && UnderCache && R.Makes == Goal::Preprocess)
    Check(appendCacheMarkers(P, R.Output));
  return Status;
}
