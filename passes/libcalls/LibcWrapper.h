// Keeps the checks that follow a library call out of the frame which that call may overwrite.
//
// `read(fd, local, 200)` can wipe its caller's spilled values, so a check that ran in the caller
// would be given garbage. The call and its checks therefore move into a small function. Its frame
// lies below every buffer of its callers, and overflows run upwards. It takes the call's arguments,
// and then the base of each pointer among them.
#ifndef SCC_PASSES_LIBCWRAPPER_H
#define SCC_PASSES_LIBCWRAPPER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class CallBase;
class CallInst;
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace scc {

class Builder;

/// Gives the base that a pointer argument is judged against. It builds before the call.
using BaseOfArgument = llvm::function_ref<llvm::Value *(Builder &, llvm::Value *)>;

/// Replaces \p Call by a call of a wrapper, and returns that. Calls with the same callee, types and
/// \p Variant share a wrapper. For a new one, \p AddChecks is given the library call inside it.
llvm::CallBase &wrapCall(llvm::CallBase &Call, const llvm::Twine &Variant, BaseOfArgument BaseOf,
                         llvm::function_ref<void(llvm::CallBase &)> AddChecks);

/// Defines a wrapper for any call of \p Callee, without checks so far. Returns the library call inside it.
llvm::CallInst &defineWrapper(llvm::Function &Callee, const llvm::Twine &Name);

/// The base that a wrapper was given for an argument of the library call inside it.
llvm::Value *baseInWrapper(llvm::CallBase &Inner, llvm::Value *Pointer);

/// Builds a call that does what \p Call does, by way of \p Wrapper.
llvm::CallBase &callWrapper(llvm::IRBuilderBase &B, llvm::CallBase &Call, llvm::Value *Wrapper,
                            llvm::ArrayRef<llvm::Value *> Bases);

} // namespace scc

#endif
