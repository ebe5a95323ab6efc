// One error, as a process has told it or a log has kept it. Of a leak check's report, it is one leak.
#ifndef SCC_REPORT_REPORT_H
#define SCC_REPORT_REPORT_H

#include "Location.h"

#include <vector>

namespace scc::report {

constexpr llvm::StringLiteral LeakKind = "memory-leak";

/// Any part may be empty. The texts point into what was read.
struct Report {
  llvm::StringRef Kind;
  /// As in "CWE-416".
  llvm::StringRef Weakness;
  llvm::StringRef Explanation;
  /// The variable's or the member's name.
  llvm::StringRef Object;
  llvm::StringRef Test;
  /// Where the error happened, or the leaked block was allocated.
  std::vector<Location> Stack;
  /// Where the object was allocated or declared.
  std::vector<Location> Origin;
  /// As it is shown.
  std::string Text;
};

} // namespace scc::report

#endif
