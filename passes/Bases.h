// Finds the pointer that an address was computed from.
#ifndef SCC_PASSES_BASES_H
#define SCC_PASSES_BASES_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace scc {

class BaseFinder {
public:
  explicit BaseFinder(llvm::Function &F);

  /// A value that is available wherever \p Pointer is. May add instructions, but no blocks.
  llvm::Value *baseOf(llvm::Value *Pointer);
};

} // namespace scc

#endif
