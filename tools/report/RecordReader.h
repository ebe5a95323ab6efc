// Reads the records that checked processes have left for scc-report.
#ifndef SCC_REPORT_RECORDREADER_H
#define SCC_REPORT_RECORDREADER_H

#include "Findings.h"
#include "Record.h"

#include "llvm/Support/Error.h"

#include <map>
#include <set>

namespace scc::report {

/// What the processes have said, other than their reports.
struct Coverage {
  /// Runs of scc-report itself. A log alone does not tell whether anything was checked.
  size_t Runs = 0;
  size_t Processes = 0;
  /// Each check that was off, with its cause and cure.
  std::set<std::string> Unchecked;
  /// By reason.
  std::map<std::string, uint64_t> GiveUps;
  /// Whether each has matched, by its file, line and text.
  std::map<std::tuple<std::string, uint64_t, std::string>, bool> Suppressions;

  [[nodiscard]] bool checkedNothing() const { return Runs && !Processes; }
};

/// A process's own file ends with a page of its memory, which holds its counts of give-ups. This moves
/// them into its `give-up` records.
std::string withCountsAsText(llvm::StringRef File);

class RecordReader {
public:
  /// Each file starts with this, and then has the format's version.
  static constexpr llvm::StringLiteral Magic = "scc-records\t";
  static Record header() { return {Magic.rtrim(), "3"}; }

  RecordReader(Findings &Found, Coverage &Checked) : Found(Found), Checked(Checked) {}

  llvm::Error read(llvm::StringRef File);

  /// Adds the reports whose first lines were sent ahead, and whose rest never came.
  void finish();

private:
  void takeOther(const Record &R);
  void closeReport(bool IsWhole);
  void add(llvm::ArrayRef<Record> Records);

  Findings &Found;
  Coverage &Checked;
  std::vector<Record> Open;
  /// By process and number.
  std::multimap<std::pair<uint64_t, uint64_t>, std::vector<Record>> CutShort;
};

} // namespace scc::report

#endif
