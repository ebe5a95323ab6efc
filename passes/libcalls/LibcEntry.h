// One entry of the table of library functions, once it has been parsed. LibcTable.def explains the
// notation. The parser turns all of it into calls of the runtime's checkers, so that the code which
// emits the checks knows nothing about particular functions.
#ifndef SCC_PASSES_LIBCENTRY_H
#define SCC_PASSES_LIBCENTRY_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <cstdint>
#include <vector>

namespace scc::libc {

struct Expression {
  enum Kind : std::uint8_t {
    Number,    ///< Value.
    Parameter, ///< The one that Value numbers, from 0.
    Result,
    This,
    /// The size of a character in this overload of a C++ function, and its SCC_WIDE and the like.
    CharacterSize,
    Style,
    /// Room for Value bytes, in which a check before the call leaves notes for one after it.
    /// Operands[0] tells it from the others of this call.
    State,
    Bases,    ///< The bases of all pointer arguments, as a format's checker takes them.
    Varargs,  ///< The arguments for `...`.
    Operator, ///< Name, such as "+" or "min", applied to Operands.
    Function, ///< The result of `__scc_libc_NAME(Operands)`.
    Old,      ///< What Operands[0] was before the call.
    Layout,   ///< The padding of what parameter Value points to, or 0 if its type is not known.
    Referent, ///< The size of what parameter Value refers to.
    Pointer,  ///< Operands[0] as a pointer that is its own base.
  };

  Kind What = Number;
  int64_t Value = 0;
  llvm::StringRef Name;
  std::vector<Expression> Operands;

  bool contains(llvm::function_ref<bool(const Expression &)> Test) const;
  bool contains(Kind Wanted) const {
    return contains([&](const Expression &E) { return E.What == Wanted; });
  }
};

/// A call of `__scc_libc_CHECKER(function's name, Operands)`. An operand that is a pointer becomes
/// two arguments: its base and itself. A tracker is given no bases.
struct Check {
  llvm::StringRef Checker;
  std::vector<Expression> Operands;
  /// Unless all of these hold, the checker is given null pointers, which it passes over.
  std::vector<Expression> Conditions;
  bool IsAfter = false;
  bool IsOnlyForFortified = false;
  /// The call may have overwritten its caller's frame by then. See LibcWrapper.h.
  bool NeedsWrapper = false;

  /// Whether it is about unwritten values, and so only for -fscc-uninitialized.
  [[nodiscard]] bool isTracker() const { return Checker.starts_with("track_"); }

  /// Whether it is a tracker that can only lead to a report.
  [[nodiscard]] bool onlyUses() const;

  /// Whether it leaves notes for a check after the call, or is that check.
  [[nodiscard]] bool hasState() const {
    return llvm::any_of(Operands, [](const Expression &E) { return E.What == Expression::State; });
  }
};

/// An argument that is changed on its way to the function, so that an overflow stays short.
struct Replacement {
  unsigned Parameter;
  Expression Value;
};

/// An argument that the function does not look at, if the condition holds.
struct IgnoredArgument {
  unsigned Parameter;
  Expression Condition;
};

struct Parameter {
  enum Kind : std::uint8_t { Int, Unsigned, Long, Pointer, Anything };
  Kind What = Anything;
  /// Only `__NAME_chk` has it.
  bool IsFortified = false;
  /// Points to characters, which tells the overloads of a C++ function apart.
  bool IsText = false;
  /// Its first word in the table, such as "double".
  llvm::StringRef Word{};
};

struct Entry {
  Parameter::Kind Result = Parameter::Anything;
  llvm::StringRef ResultWord;
  llvm::SmallVector<Parameter, 6> Parameters;
  bool IsVariadic = false;
  /// It is over quickly, and hands on no pointer that has not been checked.
  bool IsPrimitive = false;
  bool IsIntercepted = false;
  /// It looks at its caller's frame.
  bool IsUnwrapped = false;
  /// It may write more than the entry says, or call functions that do.
  bool IsOpaque = false;
  std::vector<Check> Checks;
  /// What it does with unwritten values. Uses come before what would cover them up.
  std::vector<Check> Trackers;
  std::vector<Replacement> Replacements;
  std::vector<IgnoredArgument> Ignored;

  [[nodiscard]] bool hasFortifiedForm() const {
    return llvm::any_of(Parameters, [](const Parameter &P) { return P.IsFortified; });
  }
};

/// The table's constants, and the sizes of its types under names such as "struct stat". "used struct tm"
/// is how many of a struct's first bytes a function that reads it depends on.
using Definitions = llvm::StringMap<int64_t>;

/// A mistake in \p Text is a bug in the compiler, and so a fatal error that quotes the entry.
Entry parseEntry(llvm::StringRef Text, const Definitions &Known);

} // namespace scc::libc

#endif
