// Writes findings as SARIF 2.1.0, which code-scanning services read.
#ifndef SCC_REPORT_SARIF_H
#define SCC_REPORT_SARIF_H

#include "Findings.h"

namespace scc::report {

void writeSarif(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings, bool HasBaseline);

} // namespace scc::report

#endif
