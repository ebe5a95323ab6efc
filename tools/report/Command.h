// Runs the user's command while the collector listens.
#ifndef SCC_REPORT_COMMAND_H
#define SCC_REPORT_COMMAND_H

#include "Collector.h"

#include "llvm/ADT/ArrayRef.h"

namespace scc::report {

/// Returns the command's status as a shell would. \p Command ends in a null pointer.
///
/// SIGTERM and SIGINT are passed on, and end the wait within seconds. They stay blocked afterwards, so
/// that a run which CI has timed out still gets its summary.
llvm::Expected<int> runCommand(char *const *Command, const Collector &Reports);

} // namespace scc::report

#endif
