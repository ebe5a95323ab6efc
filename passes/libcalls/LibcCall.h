// Emits the checks that a row of the table asks for.
#ifndef SCC_PASSES_LIBCCALL_H
#define SCC_PASSES_LIBCCALL_H

#include "LibcTable.h"
#include "support/Runtime.h"

namespace scc {

/// Gives the base that a pointer argument is judged against. It builds before the call.
using BaseOfArgument = llvm::function_ref<llvm::Value *(Builder &, llvm::Value *)>;

/// Returns how many checks it emitted.
unsigned checkLibcCall(llvm::CallBase &Call, const libc::Match &Found, BaseOfArgument BaseOf);

/// A base that holds a library call to an object which the runtime does not know.
llvm::Value *createBoundedBase(Builder &B, llvm::Value *Start, llvm::Constant *Bound);

} // namespace scc

#endif
