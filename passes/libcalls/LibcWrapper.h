// Keeps the checks that follow a library call out of the frame which that call may overwrite.
//
// `read(fd, local, 200)` can wipe its caller's spilled values, so a check that ran in the caller
// would be given garbage. The call and its checks therefore move into a small function. Its frame
// lies below every buffer of its callers, and overflows run upwards.
#ifndef SCC_PASSES_LIBCWRAPPER_H
#define SCC_PASSES_LIBCWRAPPER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class CallBase;
class Value;
} // namespace llvm

namespace scc {

class Builder;

/// Gives the base that a pointer argument is judged against. It builds before the call.
using BaseOfArgument = llvm::function_ref<llvm::Value *(Builder &, llvm::Value *)>;

/// Replaces \p Call by a call of a wrapper, and returns that. Calls with the same callee, types and
/// \p Variant share a wrapper. For a new one, \p AddChecks is given the library call inside it.
llvm::CallBase &wrapCall(llvm::CallBase &Call, const llvm::Twine &Variant, BaseOfArgument BaseOf,
                         llvm::function_ref<void(llvm::CallBase &, BaseOfArgument)> AddChecks);

} // namespace scc

#endif
