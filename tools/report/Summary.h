// What scc-report prints after the reports themselves.
#ifndef SCC_REPORT_SUMMARY_H
#define SCC_REPORT_SUMMARY_H

#include "Baseline.h"
#include "RecordReader.h"

namespace scc::report {

/// As in "1 report" and "2 reports".
std::string counted(size_t Count, llvm::StringRef One, llvm::StringRef Several);

void printFindings(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings);
void printAgainst(llvm::raw_ostream &Out, const Baseline &Known, llvm::StringRef Path,
                  llvm::ArrayRef<Finding> Findings);
void printCoverage(llvm::raw_ostream &Out, const Coverage &Checked);

/// In the form of a suppressions file.
void printSuppressions(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings);

} // namespace scc::report

#endif
