#include "Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace scc::driver {

/// cmake/DefaultCompiler.cmake and ./dev have this range too.
constexpr unsigned OldestClang = 19;
constexpr unsigned NewestClang = 22;

/// Empty if the path leads nowhere.
static SmallString<128> realPath(const Twine &Path) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Path, Real);
  return Real;
}

/// Empty if the program does not answer as a compiler would.
static VersionTuple askVersion(StringRef Clang) {
  SmallString<128> Answer;
  VersionTuple Version;
  if (sys::fs::createTemporaryFile("scc-clang-version", "", Answer))
    return Version;
  const FileRemover Remover(Answer);
  sys::ExecuteAndWait(Clang, {Clang, "-dumpversion"}, std::nullopt, {{""}, {Answer.str()}, {""}});
  if (const auto Text = MemoryBuffer::getFile(Answer))
    std::ignore = Version.tryParse((*Text)->getBuffer().trim());
  return Version;
}

static VersionTuple versionOf(StringRef Clang) {
  // Asking takes as long as a small compile, and clang's folder of headers bears its version.
  const SmallString<128> Real = realPath(Clang);
  const StringRef Name = sys::path::filename(Real);
  SmallVector<unsigned, 1> Likely;
  for (unsigned Major = OldestClang; Major <= NewestClang; ++Major)
    if ((Name == "clang" || Name == "clang-" + utostr(Major)) &&
        sys::fs::exists(sys::path::parent_path(Real) + "/../lib/clang/" + Twine(Major)))
      Likely.push_back(Major);
  return Likely.size() == 1 ? VersionTuple(Likely.front()) : askVersion(Clang);
}

Expected<std::string> choosePlugins(const Installation &Install) {
  const VersionTuple Version = versionOf(Install.Clang);
  if (Version.empty() || Version.getMajor() == LLVM_VERSION_MAJOR)
    return "";
  Strings Installed;
  for (unsigned Major = OldestClang; Major <= NewestClang; ++Major) {
    Installation Other = Install;
    Other.PluginSuffix = "-" + utostr(Major);
    if (Major != LLVM_VERSION_MAJOR && !sys::fs::exists(Other.passPlugin()))
      continue;
    if (Major == Version.getMajor())
      return Other.PluginSuffix;
    Installed.push_back(utostr(Major));
  }
  const std::string Problem = "'" + Install.Clang + "' is version " + Version.getAsString() +
                              ", and plugins are installed for clang " + join(Installed, ", ");
  if (Version.getMajor() < OldestClang || Version.getMajor() > NewestClang)
    return createStringError(Problem + "; only " + Twine(OldestClang) + " to " +
                             Twine(NewestClang) + " are supported");
  return createStringError(Problem + "; build scc-clang with SCC_LLVM='" +
                           Twine(LLVM_VERSION_MAJOR) + " " + Twine(Version.getMajor()) + "'");
}

/// Until 2.34, libc.so.6 was a link to a file such as libc-2.28.so.
static Error requireRecentGlibc(StringRef Sysroot) {
  for (StringRef Folder : {"/lib64", "/lib/x86_64-linux-gnu"}) {
    const SmallString<128> Real = realPath(Sysroot + Folder + "/libc.so.6");
    if (StringRef Version = sys::path::stem(Real); Version.consume_front("libc-"))
      return createStringError("'" + Real + "' is glibc " + Version +
                               "; use 2.34 or later, as conda's sysroot_linux-64=2.34 has");
  }
  return Error::success();
}

Error requireToolchain(const Plan &P, const Request &R) {
  if (!sys::fs::can_execute(P.Program))
    return createStringError("cannot find clang at '" + P.Program + "'; install clang-" +
                             Twine(LLVM_VERSION_MAJOR) + ", or name it with -fscc-clang=PATH");
  if (P.Parts.empty() || R.Makes < Goal::SharedLibrary)
    return Error::success();
  return requireRecentGlibc(R.Sysroot);
}

} // namespace scc::driver
