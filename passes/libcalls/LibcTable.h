// Finds what the tables (LibcTable.def and CxxTable.def) say about a call.
#ifndef SCC_PASSES_LIBCTABLE_H
#define SCC_PASSES_LIBCTABLE_H

#include "LibcIndex.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace llvm {
class CallBase;
class Type;
} // namespace llvm

namespace scc::libc {

/// The entries that fit one call, merged.
struct Match {
  using PositionList = llvm::SmallVector<std::optional<unsigned>, 6>;

  /// What reports call the function.
  std::string Name;
  std::vector<Check> Checks;
  /// Only addTrackers puts these to use.
  std::vector<Check> Trackers;
  std::vector<IgnoredArgument> Ignored;
  std::vector<Replacement> Replacements;
  /// Which of the call's arguments each parameter is. None for those that only `__NAME_chk` has, in
  /// a call of plain NAME.
  PositionList Positions;
  llvm::SmallVector<Parameter, 6> Parameters;
  unsigned FirstVararg = 0;
  unsigned This = 0;
  int64_t Style = 0;
  bool IsFortified = false;
  bool IsPrimitive = false;
  bool IsUnwrapped = false;
  bool IsOpaque = false;
  /// Of the program's memory, it writes only the objects that its arguments point into.
  bool IsConfined = false;

  void add(const Entry &E);
};

/// For a direct call of a function that this module does not define. Both its name and the types of
/// its arguments must fit.
std::optional<Match> findMatch(const llvm::CallBase &Call);

/// Whether \p Call has the prototype of \p E, whichever function it calls.
bool fitsPlainForm(const Entry &E, const llvm::CallBase &Call);

bool fits(Parameter::Kind Kind, const llvm::Type *T);

} // namespace scc::libc

#endif
