// Emits the checks that the table asks for around one call.
#ifndef SCC_PASSES_LIBCCALL_H
#define SCC_PASSES_LIBCCALL_H

#include "LibcTable.h"
#include "LibcWrapper.h"
#include "support/Runtime.h"

namespace scc {

/// Drops the checks of \p Found that cannot fail, such as that of `read(fd, local, sizeof local)`.
void dropNeedlessChecks(llvm::CallBase &Call, libc::Match &Found);

/// Emits all the checks beside the call, which stays as it is.
void checkBesideCall(llvm::CallBase &Call, const libc::Match &Found, BaseOfArgument BaseOf);

/// The same, but moves the call into a wrapper if a check needs one. Returns the call that is left.
llvm::CallBase &checkCall(llvm::CallBase &Call, libc::Match Found, BaseOfArgument BaseOf);

/// Emits all the checks around the library call in a wrapper.
void checkInWrapper(llvm::CallBase &Inner, const libc::Match &Found);

/// A base that holds a library call to an object which the runtime does not know.
llvm::Value *createBoundedBase(Builder &B, llvm::Value *Start, llvm::Value *Bound);

} // namespace scc

#endif
