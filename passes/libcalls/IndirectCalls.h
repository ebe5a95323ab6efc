// Checks the calls of library functions that are made through a pointer.
//
// The pointer keeps its value, since programs compare it. Instead, a file that takes the address of a
// function in the table also defines a wrapper with that function's checks, and lists the pair for the
// runtime. A call that could lead there asks first:
//
//   if (__scc_libc_may_be_taken[hash of callee] && (wrapper = __scc_libc_wrapper_for(callee, type)))
//     wrapper(arguments, their bases);
//   else
//     callee(arguments);
//
// That is any call with the type of a mem or str function, or of a function whose address this file takes.
// Other calls through a pointer, such as one from dlsym, are left to the interceptors.
#ifndef SCC_PASSES_INDIRECTCALLS_H
#define SCC_PASSES_INDIRECTCALLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class CallBase;
class FunctionType;
class Module;
class Value;
} // namespace llvm

namespace scc::libc {

class IndirectCalls {
public:
  /// Defines the wrappers.
  explicit IndirectCalls(llvm::Module &M);

  [[nodiscard]] bool mayLeadToLibrary(const llvm::CallBase &Call) const;

  /// \p Bases has one for each pointer argument.
  static void check(llvm::CallBase &Call, llvm::ArrayRef<llvm::Value *> Bases);

private:
  llvm::SmallPtrSet<const llvm::FunctionType *, 4> TakenTypes;
};

} // namespace scc::libc

#endif
