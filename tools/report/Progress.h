// While a survey runs, shows its counts on the terminal's last row, below the command's own output.
#ifndef SCC_REPORT_PROGRESS_H
#define SCC_REPORT_PROGRESS_H

#include "LogReader.h"

namespace scc::report {

class Progress {
public:
  /// \p Folder is the collector's.
  explicit Progress(llvm::StringRef Folder) : Folder(Folder) {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { reserveLastRow(0); }

  void show(size_t Processes);

private:
  void readNewReports();
  void reserveLastRow(unsigned NewRows);

  llvm::StringRef Folder;
  Findings Found{[](Finding &, const Report &) {}};
  /// Of each file, when it was last read.
  llvm::StringMap<uint64_t> Sizes;
  /// The terminal's height, while its last row is ours.
  unsigned Rows = 0;
  std::string Shown;
};

} // namespace scc::report

#endif
