// scc-report's command line.
#ifndef SCC_REPORT_REQUEST_H
#define SCC_REPORT_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace scc::report {

struct Request {
  bool Runs = false, KeepsGoing = false, PrintsSuppressions = false;
  /// Paths, or empty.
  llvm::StringRef Sarif, Html, Keep, Baseline, NewBaseline;
  unsigned SecondsToWait = 10;
  /// The command, or the logs.
  llvm::ArrayRef<llvm::StringRef> Operands;

  static llvm::Expected<Request> parse(llvm::ArrayRef<llvm::StringRef> Arguments);
  static llvm::StringRef usage();
};

} // namespace scc::report

#endif
