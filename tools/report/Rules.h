// What each kind of report means, for services that show a finding without our manual.
#ifndef SCC_REPORT_RULES_H
#define SCC_REPORT_RULES_H

#include "llvm/ADT/StringRef.h"

namespace scc::report {

struct Rule {
  llvm::StringRef Meaning, Cure;
  /// What a suppression calls the kind. Empty if none applies to it.
  llvm::StringRef SuppressedAs;
};

/// A general one for a kind that is not known, which may be another sanitizer's.
Rule ruleFor(llvm::StringRef Kind);

/// The sentence in give_ups.def, or nothing.
llvm::StringRef meaningOfGiveUp(llvm::StringRef Reason);

} // namespace scc::report

#endif
