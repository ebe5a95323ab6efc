// The findings that a project knows of, in a file that it keeps with its sources. After a line with the
// format's version, each line is a fingerprint. So the files of two runs can be joined, or merged by git.
#ifndef SCC_REPORT_BASELINE_H
#define SCC_REPORT_BASELINE_H

#include "Findings.h"

#include "llvm/Support/Error.h"

namespace scc::report {

class Baseline {
public:
  /// \p Name is for errors.
  static llvm::Expected<Baseline> parse(llvm::StringRef Text, llvm::StringRef Name);
  static void write(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings);

  /// Whether some entry matches. Those that do count as met from then on.
  bool meet(const Fingerprint &Found);

  struct Entry {
    Fingerprint Identity;
    unsigned Line;
    bool WasMet = false;
  };
  /// In the file's order.
  [[nodiscard]] std::vector<Entry> unmet() const;

private:
  llvm::StringMap<llvm::SmallVector<Entry, 1>> BySite;
};

} // namespace scc::report

#endif
