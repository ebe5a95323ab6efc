// A function is tracked if it was built with -fscc-uninitialized, and so notes its stores. A caller can tell
// at run time: by a second symbol if it calls by name, and otherwise by a number before the function's code.
#ifndef SCC_PASSES_TRACKEDFUNCTIONS_H
#define SCC_PASSES_TRACKEDFUNCTIONS_H

#include "support/Runtime.h"

namespace scc::unwritten {

void labelTrackedFunctions(llvm::Module &M);

/// What both sides of a call know the callee by. For another file's function it is null at run time, unless
/// that is tracked. Null if it surely is not.
llvm::Value *identityOf(llvm::Value *Callee);

/// An i1, which may be a constant.
llvm::Value *isUntracked(Builder &B, llvm::Value *Callee);

} // namespace scc::unwritten

#endif
