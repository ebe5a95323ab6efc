// Reads report logs, and groups the reports that are of one kind at one place.
#ifndef SCC_REPORT_FINDINGS_H
#define SCC_REPORT_FINDINGS_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace scc::report {

struct Location {
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string Function;
};

struct Finding {
  std::string Kind;
  /// As the summary line gives it, which is a module and an offset if nothing was symbolized.
  std::string Place;
  Location At;
  std::vector<Location> Stack;
  /// As in "CWE-416", if the report names one.
  std::string Weakness;
  std::string Explanation;
  /// The first report of the group, whole.
  std::string Text;
  unsigned Count = 1;
};

/// Adds the reports in \p Log, which a null character follows, to \p Findings.
void parseLog(llvm::StringRef Log, std::vector<Finding> &Findings);

/// The same for a file. \p Path is a log, or a folder of them.
llvm::Error readFindings(llvm::StringRef Path, std::vector<Finding> &Findings);

void writeSarif(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings);

} // namespace scc::report

#endif
