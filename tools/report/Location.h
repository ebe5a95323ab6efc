// A place in a program, as a report spells it.
#ifndef SCC_REPORT_LOCATION_H
#define SCC_REPORT_LOCATION_H

#include "Statements.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace scc::report {

/// Any part may be empty or 0. The texts point into what was parsed.
struct Location {
  llvm::StringRef File;
  unsigned Line = 0, Column = 0;
  llvm::StringRef Function;
  /// The executable or library. A log names it only where it has no line.
  llvm::StringRef Module;
  uint64_t Offset = 0;
  Statement Source;
};

/// `FILE:LINE:COLUMN in FUNCTION`, or as much of it as is known.
std::string describe(const Location &Where);

/// Reads `#0 0x1234 in FUNCTION FILE:LINE:COLUMN`, or `#0 0x1234 (MODULE+0x34)`.
Location parseFrame(llvm::StringRef Text);

/// Reads `FILE:LINE:COLUMN in FUNCTION`, as a summary has it.
Location parsePlace(llvm::StringRef Text);

/// How likely a place is to be the user's business, from most to least.
enum class Nearness : uint8_t { InProject, Elsewhere, InSystem, WithoutFile };
Nearness nearnessOf(const Location &Where);

/// The first of the nearest places, or null if there is none.
const Location *nearestOf(llvm::ArrayRef<Location> Stack);

/// The file as it is found from here. If a log comes from another checkout, that is the longest end of
/// its path that exists. Empty if there is none.
llvm::StringRef localPathOf(llvm::StringRef File);

/// The path from the project's root, which is taken to be the current folder. Absolute if the file
/// lies elsewhere.
std::string projectPathOf(llvm::StringRef File);

} // namespace scc::report

#endif
