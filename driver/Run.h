// Starts clang and stands in for it: the caller sees its streams, its status and its signal.
#ifndef SCC_DRIVER_RUN_H
#define SCC_DRIVER_RUN_H

#include "Plan.h"

namespace scc::driver {

/// Returns clang's exit status. If a signal ends clang, the same signal ends this process.
llvm::Expected<int> run(const Plan &P);

} // namespace scc::driver

#endif
