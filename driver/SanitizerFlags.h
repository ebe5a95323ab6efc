// The -fsanitize family. We stand in for ASan and LSan, so their flags must not reach clang, which
// would link their runtimes. Sanitizers that can run beside our checks stay clang's business.
#ifndef SCC_DRIVER_SANITIZERFLAGS_H
#define SCC_DRIVER_SANITIZERFLAGS_H

#include "Request.h"

namespace llvm::opt {
class Arg;
class ArgList;
} // namespace llvm::opt

namespace scc::driver {

/// Appends what clang should see of A, which may be nothing. Returns false if A needs no change.
bool rewriteSanitizerFlag(const llvm::opt::Arg &A, Strings &Out);

Sanitizers readSanitizers(const llvm::opt::ArgList &Args);

/// Fails if a sanitizer that is left on cannot share a process with our runtime.
llvm::Error checkSanitizers(const llvm::opt::ArgList &Args);

} // namespace scc::driver

#endif
