// What the C library does with values that may never have been written.
#ifndef SCC_PASSES_LIBRARYUSES_H
#define SCC_PASSES_LIBRARYUSES_H

#include "llvm/IR/InstrTypes.h"

namespace scc::unwritten {

struct ArgumentUse {
  llvm::Value *Argument;
  unsigned Purpose;
  std::string Callee;
};

/// The arguments whose values the call depends on, if it is to the library.
llvm::SmallVector<ArgumentUse> usesInLibrary(llvm::CallBase &Call);

/// Checks the bytes that a call of the library function \p Name sends out or compares.
void checkBytesGivenTo(llvm::CallBase &Call, llvm::StringRef Name);

} // namespace scc::unwritten

#endif
