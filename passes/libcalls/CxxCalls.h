// Calls of C++ functions that this module does not define.
//
// Whatever the function, its object and its reference arguments must be alive. For the standard
// library there is more to know, from CxxTable.def and from the types in the function's name.
#ifndef SCC_PASSES_CXXCALLS_H
#define SCC_PASSES_CXXCALLS_H

#include "LibcTable.h"

namespace llvm {
class Module;
} // namespace llvm

namespace scc::libc {

/// \p Symbol is the callee's mangled name. The result has no checks if there is nothing to check.
Match matchCxxCall(const llvm::CallBase &Call, llvm::StringRef Symbol);

/// Lists the module's C++ functions in an ELF note. A checked function judges its own accesses, and
/// may never touch the dead object that it was given; so a call of one of these is not reported.
void noteCheckedFunctions(llvm::Module &M);

} // namespace scc::libc

#endif
