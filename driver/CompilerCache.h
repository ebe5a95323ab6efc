// Keeps ccache from serving an object that was built with another plugin or another -fscc- file.
//
// ccache knows nothing of those files, but it trusts the preprocessor: it hashes the output, and
// watches each file that a line marker names. So its preprocessor run gets a few more markers.
#ifndef SCC_DRIVER_COMPILERCACHE_H
#define SCC_DRIVER_COMPILERCACHE_H

#include "Plan.h"

namespace scc::driver {

bool calledByCcache();

/// Appends a marker for each file that P reads, and one for its contents, to Output or stdout.
llvm::Error appendCacheMarkers(const Plan &P, llvm::StringRef Output);

} // namespace scc::driver

#endif
