// The flags that clang never sees: -fscc-NAME, and SAFECode's -fmemsafety family.
#ifndef SCC_DRIVER_SCCFLAGS_H
#define SCC_DRIVER_SCCFLAGS_H

#include "Request.h"

namespace scc::driver {

/// Turns -fplugin-arg-scc-NAME, which clang's other tools tolerate, into -fscc-NAME.
std::string shortSpelling(llvm::StringRef Argument);

/// True for misspelt flags too, so that the driver is the one to complain about them.
bool isSccFlag(llvm::StringRef Argument);

/// Applies the flag at Arguments[Next], and moves Next past it and its value.
llvm::Error parseSccFlag(llvm::ArrayRef<const char *> Arguments, unsigned &Next, Settings &Scc);

void printHelp(llvm::raw_ostream &Out);

} // namespace scc::driver

#endif
