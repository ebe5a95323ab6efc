// Keeps ccache from serving an object that was built with another clang, another plugin or another
// version of a file that a flag names.
//
// ccache knows nothing of those files, but it trusts the preprocessor: it hashes the output, and
// watches each file that a line marker (`# 1 "FILE"`) names. So its preprocessor run gets a few more
// markers.
#ifndef SCC_DRIVER_COMPILERCACHE_H
#define SCC_DRIVER_COMPILERCACHE_H

#include "Plan.h"

namespace scc::driver {

bool calledByCcache();

/// Appends a marker for each file in P.Influences, and one for its contents, to Output or stdout.
llvm::Error appendCacheMarkers(const Plan &P, llvm::StringRef Output);

/// ccache runs no preprocessor on input such as `a.i`, so no marker can reach it. But when a compiler
/// succeeds and leaves no output, ccache stores nothing and runs the command again by itself.
/// Returns true if that has been arranged, and the driver is to exit with success.
llvm::Expected<bool> refuseCaching(const Plan &P, const Request &R);

} // namespace scc::driver

#endif
