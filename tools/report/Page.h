// Writes findings as one HTML page, which loads nothing else.
#ifndef SCC_REPORT_PAGE_H
#define SCC_REPORT_PAGE_H

#include "RecordReader.h"

namespace scc::report {

/// Each finding has the text of its first report.
void writePage(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings, const Coverage &Checked,
               bool HasBaseline);

} // namespace scc::report

#endif
