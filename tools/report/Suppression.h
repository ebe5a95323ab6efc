// The narrowest suppression that covers some reports.
#ifndef SCC_REPORT_SUPPRESSION_H
#define SCC_REPORT_SUPPRESSION_H

#include "Fingerprint.h"

#include "llvm/Support/raw_ostream.h"

namespace scc::report {

class Suppression {
public:
  Suppression() = default;
  /// The report's frames and object must outlive this.
  Suppression(const Report &R, const Blame &B);

  /// Drops the conditions that \p Other does not share.
  void widen(const Suppression &Other);

  /// A line is the first thing to change, so it is a condition only if \p NamesLine.
  void print(llvm::raw_ostream &Out, bool NamesLine) const;

private:
  llvm::StringRef Kind, Module, Function, Caller, Origin, Object;
  bool HasInstances = false, IsInnermost = false;
  unsigned Line = 0;
};

} // namespace scc::report

#endif
