#include "CompilerCache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <unistd.h>

using namespace llvm;

namespace scc::driver {

bool calledByCcache() {
  SmallString<128> Parent;
  return !sys::fs::real_path("/proc/" + Twine(getppid()) + "/exe", Parent) &&
         sys::path::filename(Parent).starts_with("ccache");
}

Error appendCacheMarkers(const Plan &P, StringRef Output) {
  std::string Markers;
  raw_string_ostream Text(Markers);
  for (const std::string &File : concat<const std::string>(P.Parts, P.PluginInputs)) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Contents = MemoryBuffer::getFile(File);
    if (!Contents)
      return createFileError(File, Contents.getError());
    Text << "# 1 \"" << File << "\"\n";
    Text << "# 1 \"<contents " << xxh3_64bits((*Contents)->getBuffer()) << ">\"\n";
  }

  StringRef Destination = Output.empty() ? "-" : Output;
  std::error_code Failure;
  raw_fd_ostream Out(Destination, Failure, sys::fs::OF_Append);
  if (!Failure) {
    (Out << Markers).flush();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? createFileError(Destination, Failure) : Error::success();
}

} // namespace scc::driver
