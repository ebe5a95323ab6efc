// What library functions do with their pointers, as data.
#ifndef SCC_PASSES_LIBCTABLE_H
#define SCC_PASSES_LIBCTABLE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class CallBase;
class Value;
} // namespace llvm

namespace scc::libc {

/// An argument of a checker: `Source * Factor * Scale + Addend`, or a pointer with its base.
struct Operand {
  enum Kind : std::uint8_t { Number, Pointer, BarePointer, Pointee };
  /// Sources other than the call's arguments, which count from 0.
  enum : std::int8_t { None = -1, Result = -2 };

  Kind What = Number;
  int8_t Source = None;
  int8_t Factor = None;
  int64_t Scale = 1;
  int64_t Addend = 0;
};

enum class When : std::uint8_t {
  Before,
  /// Before, if a fortified call is about to abort because the size exceeds its capacity.
  BeforeAbort,
  After,
  /// The result is neither negative nor a null pointer.
  AfterSuccess,
};

/// A call of `__scc_libc_CHECKER(name, operands...)`. See runtime/include/scc/abi.h.
struct Effect {
  When Time;
  llvm::StringRef Checker;
  llvm::SmallVector<Operand, 5> Operands;
};

struct Row {
  /// Separated by spaces.
  llvm::StringRef Names;
  /// As `RESULT(PARAMETERS)`: p is a pointer, i an int, l a long, x anything, and `.` the varargs.
  /// Capitals are the parameters that only the `__NAME_chk` variant has, L being the capacity.
  llvm::StringRef Prototype;
  llvm::SmallVector<Effect, 2> Effects;
  /// A mem or str function. It takes less time than a checker's call would, and it hands on no
  /// pointer that has not been checked.
  bool IsPrimitive = false;
};

std::vector<Row> cLibraryRows();
std::vector<Row> cxxLibraryRows();

struct Match {
  const Row *Entry;
  /// What reports call the function.
  std::string Name;
  /// As the row numbers them: without those of the fortified variant, and with the varargs last.
  llvm::SmallVector<llvm::Value *, 6> Arguments;
  unsigned FixedCount;
  llvm::Value *Capacity;
};

/// The row for a direct call of a declaration, if both the name and the prototype fit.
std::optional<Match> findRow(const llvm::CallBase &Call);

/// The vocabulary that rows are written in.
namespace words {

constexpr int8_t Result = Operand::Result;
constexpr int64_t WideCharacter = 4;

constexpr Operand constant(int64_t Value) { return {.Addend = Value}; }
constexpr Operand arg(int8_t Index, int64_t Scale = 1, int64_t Addend = 0) {
  return {.Source = Index, .Scale = Scale, .Addend = Addend};
}
constexpr Operand product(int8_t Left, int8_t Right) { return {.Source = Left, .Factor = Right}; }
constexpr Operand pointer(int8_t Index) { return {.What = Operand::Pointer, .Source = Index}; }
constexpr Operand NoLimit = constant(-1);

Effect reads(int8_t Pointer, Operand Size, When Time = When::Before);
Effect writes(int8_t Pointer, Operand Size, When Time = When::Before);
Effect string(int8_t Pointer, Operand Limit = NoLimit, int64_t Style = 0);

inline Effect reads(int8_t Pointer, int64_t Size) { return reads(Pointer, constant(Size)); }
inline Effect writes(int8_t Pointer, int64_t Size) { return writes(Pointer, constant(Size)); }
inline Effect wrote(int8_t Pointer, Operand Size) {
  return writes(Pointer, Size, When::AfterSuccess);
}
inline Effect wrote(int8_t Pointer, int64_t Size) { return wrote(Pointer, constant(Size)); }

} // namespace words
} // namespace scc::libc

#endif
