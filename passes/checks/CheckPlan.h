// Decides which checks a function needs, and where each gets its bound. Planning adds no blocks.
//
//   for (...) {                    the end of `a` is loaded from the shadow once, before the loop
//     sum += a[i].x + a[i].y;      one comparison stands for both
//     a[i].x = 0;                  none: these bytes have just passed
//     counts[sum & 7]++;           none, if `counts` is a local array of 8
//   }
#ifndef SCC_PASSES_CHECKPLAN_H
#define SCC_PASSES_CHECKPLAN_H

#include "analysis/Accesses.h"
#include "analysis/Objects.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace llvm {
class Function;
} // namespace llvm

namespace scc {

class Barriers;

/// One load of a base's end from the shadow, which any number of checks may share.
struct EndLoad {
  llvm::Value *Base;
  llvm::Instruction *Before;
  /// The base may be any bit pattern here.
  bool Masked;
  /// It is loaded outside a loop that indexes from the base. If the base is biased, the loop carries
  /// on with the end that the slow path settled on.
  bool Carried = false;
  /// What is subtracted from the end once, rather than added to the address every time round.
  int64_t Bias = 0;
  /// Set where a loop indexes from a new base each time round, as in `matrix[row][column]`. There is
  /// no settled end to carry on with then, so the end is looked up a few bytes into the row, which
  /// is inside even a one-based one. How far is worked out before this instruction.
  llvm::Instruction *LookAheadBefore = nullptr;
  /// It is loaded ahead of its first check, or has more than one. Otherwise that check compares
  /// straight with the shadow.
  bool IsKept = false;
  // Set on emission.
  llvm::Value *LookAhead = nullptr;
  /// The end less the bias, or the variable that holds that if it is carried.
  llvm::Value *Emitted = nullptr;
};

/// One comparison that stands for accesses at constant offsets from one pointer, their anchor. For
/// `a[i].x + a[i].y`, the base is `a` and the anchor is `a + i`.
struct Check {
  struct Member {
    Access Of;
    int64_t Offset;
  };

  llvm::Value *Base, *Anchor;
  /// Those that reach further than the ones before them, in order. One of these is at fault if any is.
  llvm::SmallVector<Member, 2> Members;
  /// The span of the members. For a variable size, High leaves that out.
  int64_t Low, High;
  llvm::Value *VariableSize = nullptr;
  bool MayBeBelowBase = false, IsLikelyBelowBase = false;
  bool InLoop = false;
  /// Other checks have the same anchor and the same end.
  bool HasSiblings = false;
  /// An escape that needs no check until the process has objects without gaps.
  bool OnlyAmongPools = false;

  // The bound: a constant, a shared end, or if neither the end found at the lowest address.
  std::optional<KnownObject> Object = std::nullopt;
  EndLoad *End = nullptr;

  llvm::Instruction *place() const { return Members.front().Of.At; }
};

struct CheckCounts {
  unsigned Accesses = 0, Escapes = 0;
  unsigned Emitted = 0, Merged = 0, Hoisted = 0, Proved = 0;
};

struct CheckPlan {
  /// In each block's order.
  std::deque<Check> Checks;
  std::deque<EndLoad> Ends;
};

/// \p InRange are the loads and stores that have been checked before their loop.
CheckPlan planChecks(llvm::Function &F, BaseFinder &Bases, const Barriers &Known,
                     const llvm::DenseSet<const llvm::Instruction *> &InRange, CheckCounts &Counts);

void emitChecks(llvm::Function &F, CheckPlan &Plan);

} // namespace scc

#endif
