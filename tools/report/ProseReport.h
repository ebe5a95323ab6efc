// Reads a report as it was shown, from a saved log. It may be another sanitizer's.
#ifndef SCC_REPORT_PROSEREPORT_H
#define SCC_REPORT_PROSEREPORT_H

#include "Findings.h"

namespace scc::report {

/// \p Lines go from its first line to its summary, or to where it was cut short.
void addProseReport(llvm::ArrayRef<std::string> Lines, Findings &Found);

} // namespace scc::report

#endif
