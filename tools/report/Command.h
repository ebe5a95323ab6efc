// Runs the user's command while the collector listens.
#ifndef SCC_REPORT_COMMAND_H
#define SCC_REPORT_COMMAND_H

#include "Collector.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace scc::report {

struct Waiting {
  /// How long the processes that outlive the command may take to end.
  unsigned Seconds;
  /// Is called about twice a second, with the number of checked processes so far.
  llvm::function_ref<void(size_t)> OnTick;
};

/// Returns the command's status as a shell would. \p Command ends in a null pointer.
///
/// SIGTERM, SIGINT and SIGHUP are passed on, and end the wait within seconds. They stay blocked
/// afterwards, so that a run which CI has timed out still gets its summary.
llvm::Expected<int> runCommand(char *const *Command, Collector &Reports, Waiting How);

} // namespace scc::report

#endif
