#include "Toolchain.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace scc::driver {

constexpr StringRef GetClang = "install clang-22, or name it with -fscc-clang=PATH";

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

static Error requireRightClang(StringRef Clang) {
  // Asking takes as long as a small compile, and clang's folder of headers bears its version.
  const SmallString<128> Real = realPath(Clang);
  if (is_contained({"clang", "clang-22"}, sys::path::filename(Real)) &&
      sys::fs::exists(sys::path::parent_path(Real) + "/../lib/clang/" + Twine(LLVM_VERSION_MAJOR)))
    return Error::success();
  const VersionTuple Version = askVersion(Clang);
  if (Version.empty() || Version.getMajor() == LLVM_VERSION_MAJOR)
    return Error::success();
  return createStringError("'" + Clang + "' is version " + Version.getAsString() + "; " + GetClang);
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
    return createStringError("cannot find clang at '" + P.Program + "'; " + GetClang);
  if (P.Parts.empty())
    return Error::success();
  if (Error E = requireRightClang(P.Program))
    return E;
  return R.Makes >= Goal::SharedLibrary ? requireRecentGlibc(R.Sysroot) : Error::success();
}

} // namespace scc::driver
