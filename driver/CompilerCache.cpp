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

static Expected<std::string> cacheMarkers(const Plan &P) {
  std::string Markers;
  raw_string_ostream Text(Markers);
  for (const std::string &File : P.Influences) {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Contents = MemoryBuffer::getFile(File);
    if (!Contents)
      return createFileError(File, Contents.getError());
    Text << "# 1 \"" << File << "\"\n";
    Text << "# 1 \"<contents " << xxh3_64bits((*Contents)->getBuffer()) << ">\"\n";
  }
  return Markers;
}

Error appendCacheMarkers(const Plan &P, StringRef Output) {
  Expected<std::string> Markers = cacheMarkers(P);
  if (!Markers)
    return Markers.takeError();
  StringRef Destination = Output.empty() ? "-" : Output;
  std::error_code Failure;
  raw_fd_ostream Out(Destination, Failure, sys::fs::OF_Append);
  if (!Failure) {
    (Out << *Markers).flush();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? createFileError(Destination, Failure) : Error::success();
}

Expected<bool> refuseCaching(const Plan &P, const Request &R) {
  if (R.PreprocessedInput.empty() || R.Output.empty() || R.Output.starts_with("/dev/"))
    return false;
  Expected<std::string> Markers = cacheMarkers(P);
  if (!Markers)
    return Markers.takeError();
  // Under run_second_cpp=false this is the output of ccache's own preprocessor run.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Input = MemoryBuffer::getFile(R.PreprocessedInput);
  if (!Input || (*Input)->getBuffer().ends_with(*Markers))
    return false;
  return !sys::fs::remove(R.Output);
}

} // namespace scc::driver
