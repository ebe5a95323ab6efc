// What each kind of report means, for services that show a finding without our manual.
#ifndef SCC_REPORT_RULES_H
#define SCC_REPORT_RULES_H

#include "llvm/ADT/StringRef.h"

namespace scc::report {

struct Rule {
  llvm::StringRef Title, Meaning, Cure;
};

/// A general one for a kind that is not known, which may be another sanitizer's.
Rule ruleFor(llvm::StringRef Kind);

} // namespace scc::report

#endif
