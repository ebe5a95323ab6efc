// Groups reports into findings: those with one fingerprint are the same bug.
#ifndef SCC_REPORT_FINDINGS_H
#define SCC_REPORT_FINDINGS_H

#include "Fingerprint.h"
#include "Suppression.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/StringSaver.h"

#include <functional>

namespace scc::report {

/// What is not a sum comes from its first report.
struct Finding {
  Fingerprint Identity;
  llvm::StringRef Kind, Weakness, Explanation;
  /// For people. It is a module and an offset if nothing was symbolized.
  llvm::StringRef Place;
  /// Where the object came from, if that is part of the fingerprint.
  llvm::StringRef Provenance;
  /// The innermost place in the project.
  Location At;
  std::vector<Location> Stack;
  Suppression Narrowest;
  llvm::SmallSetVector<llvm::StringRef, 2> Tests;
  unsigned Count = 0;
  /// These are for whoever is told of a new finding to set.
  bool IsKnown = false;
  std::string Text;
};

class Findings {
public:
  /// \p OnFirst gets each finding with its first report. The text is not kept unless it sees to that: a
  /// big test run has more than is reasonable to hold.
  explicit Findings(std::function<void(Finding &, const Report &)> OnFirst)
      : OnFirst(std::move(OnFirst)) {}

  void add(Report R);

  [[nodiscard]] size_t size() const { return All.size(); }

  /// New ones first, and then the commonest. Nothing may be added afterwards.
  llvm::ArrayRef<Finding> sorted();

private:
  void complete(Location &Where);
  Finding describeFirst(const Report &R, const Blame &B, Fingerprint Identity);

  std::function<void(Finding &, const Report &)> OnFirst;
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Texts{Memory};
  SourceFiles Sources;
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> LocalPaths;
  std::vector<Finding> All;
  llvm::StringMap<size_t> Numbers;
};

} // namespace scc::report

#endif
