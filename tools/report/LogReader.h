// Cuts reports out of logs as CI systems save them, with colours, other output, and a prefix on each
// line. Reports with different prefixes may be interleaved:
//
//   2026-01-01T10:00:00.1Z 12: testing...==7==ERROR: SccSanitizer: double-free on address 0x40
//   2026-01-01T10:00:00.2Z 13: another test's output
//   2026-01-01T10:00:00.3Z 12:     #0 0x51 in drop a.c:3:1
//
// A report's first line may follow unfinished output, so its prefix is learnt from its first frame.
#ifndef SCC_REPORT_LOGREADER_H
#define SCC_REPORT_LOGREADER_H

#include "Findings.h"
#include "RecordReader.h"

#include "llvm/Support/Error.h"

#include <istream>
#include <map>

namespace scc::report {

class LogReader {
public:
  LogReader(Findings &Found, Coverage &Checked) : Found(Found), Records(Found, Checked) {}

  /// \p Path is a log or a file of records, a folder of them, or "-" for the standard input.
  llvm::Error read(llvm::StringRef Path);
  llvm::Error read(std::istream &Log);

  /// Adds the reports that were cut short, and were not repeated in full by any of the logs.
  void finish();

private:
  struct OpenReport {
    /// Whole lines of the log, until the prefix is known.
    std::vector<std::string> Lines;
    std::string Prefix;
    bool KnowsPrefix = false;
    unsigned LinesSinceFrame = 0;
  };
  using OpenReports = std::vector<OpenReport>;

  void take(llvm::StringRef Line);
  void learnPrefixFrom(llvm::StringRef Line);
  OpenReports::iterator ownerOf(llvm::StringRef Line);
  void close(OpenReports::iterator Report, bool IsWhole);

  Findings &Found;
  RecordReader Records;
  OpenReports Open;
  /// By first line. A program sends that ahead of its report, in case it dies while writing the rest.
  std::map<std::string, std::vector<std::string>> CutShort;
};

} // namespace scc::report

#endif
