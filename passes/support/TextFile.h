// Reads the line-based files that users write, however their editor saved them.
#ifndef SCC_PASSES_TEXTFILE_H
#define SCC_PASSES_TEXTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace scc {

/// Calls \p ParseLine with each line that is not blank, without the space around it. The first
/// error stops the reading and comes back with `PATH:LINE: ` before it.
llvm::Error
forEachLine(llvm::StringRef Path,
            llvm::function_ref<llvm::Error(llvm::StringRef Line, unsigned Number)> ParseLine);

} // namespace scc

#endif
