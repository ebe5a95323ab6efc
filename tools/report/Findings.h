// Groups reports into findings: those of one kind at one place are the same bug.
#ifndef SCC_REPORT_FINDINGS_H
#define SCC_REPORT_FINDINGS_H

#include "Location.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

#include <vector>

namespace scc::report {

struct Finding {
  llvm::StringRef Kind;
  /// For people. It is a module and an offset if nothing was symbolized.
  llvm::StringRef Place;
  /// The innermost place in the project.
  Location At;
  std::vector<Location> Stack;
  /// As in "CWE-416", if the report names one.
  llvm::StringRef Weakness;
  llvm::StringRef Explanation;
  unsigned Count = 1;
};

class Findings {
public:
  /// The first report of each finding is copied to \p Transcript at once, and not kept: a big test
  /// run has more text than is reasonable to hold.
  explicit Findings(llvm::raw_ostream &Transcript) : Transcript(Transcript) {}

  /// Takes one report, from its first line to its summary or to where it was cut short. Each leak in
  /// it is a finding.
  void add(llvm::ArrayRef<std::string> Report);

  /// The commonest first. Nothing may be added afterwards.
  llvm::ArrayRef<Finding> sorted();

private:
  void addLeaks(llvm::ArrayRef<std::string> Report);
  void count(Finding F, llvm::StringRef Identity, llvm::ArrayRef<std::string> Text);
  void keep(Location &Where);

  llvm::raw_ostream &Transcript;
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Texts{Memory};
  std::vector<Finding> All;
  /// By a 128-bit hash of the kind and the place.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, size_t> Numbers;
};

} // namespace scc::report

#endif
