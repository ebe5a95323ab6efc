// Finds the stretches of a stack that tell a reader nothing new.
#ifndef SCC_EXPLAIN_FOLDING_H
#define SCC_EXPLAIN_FOLDING_H

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace scc::explain {

/// One frame of a stack, or one function that was inlined there.
struct StackEntry {
  /// Its lines in the report.
  std::string Text;
  /// Equal for two entries that stand at the same place in the code.
  std::string Place;
  bool InStandardLibrary = false;
};

/// The entries' text, with one line in place of each long recursion or run of library frames.
std::string fold(llvm::ArrayRef<StackEntry> Stack);

} // namespace scc::explain

#endif
