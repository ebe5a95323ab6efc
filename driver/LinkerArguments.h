// Reads what a command line tells the linker, which is spread over -l, -Wl, -Xlinker, the inputs
// and the linker's own response files.
#ifndef SCC_DRIVER_LINKERARGUMENTS_H
#define SCC_DRIVER_LINKERARGUMENTS_H

#include "Request.h"

namespace llvm::opt {
class Arg;
} // namespace llvm::opt

namespace scc::driver {

class LinkerArgumentReader {
public:
  LinkerArgumentReader(llvm::vfs::FileSystem &Files, LinkLine &Found)
      : Files(Files), Found(Found) {}

  /// Takes the next argument. Out holds what clang will see before it. Returns false if A is to
  /// follow as it is, and true if it has been appended in pieces.
  bool read(const llvm::opt::Arg &A, Strings &Out);

private:
  Strings wordsOf(const llvm::opt::Arg &A);
  void noteFlag(llvm::StringRef Word);
  std::optional<size_t> *firstMentionBy(llvm::StringRef Word);

  llvm::vfs::FileSystem &Files;
  LinkLine &Found;
  std::string Previous;
  bool TakesWholeArchives = false;
};

} // namespace scc::driver

#endif
