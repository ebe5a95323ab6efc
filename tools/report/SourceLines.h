// The lines of source files, where those can be found from here.
#ifndef SCC_REPORT_SOURCELINES_H
#define SCC_REPORT_SOURCELINES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace scc::report {

class SourceLines {
public:
  /// Empty if the file cannot be read.
  llvm::ArrayRef<llvm::StringRef> linesOf(llvm::StringRef File);
  /// Counts from 1. Empty if there is no such line.
  llvm::StringRef line(llvm::StringRef File, unsigned Number);

private:
  struct Contents {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  llvm::StringMap<Contents> Files;
};

} // namespace scc::report

#endif
