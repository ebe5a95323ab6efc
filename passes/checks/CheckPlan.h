// Decides which checks a function needs, and where each gets its bound. Planning adds no blocks.
//
//   for (...) {                    the end of `a` is loaded from the shadow once, before the loop
//     sum += a[i].x + a[i].y;      one comparison stands for both
//     a[i].x = 0;                  none: these bytes have just passed
//     counts[sum & 7]++;           none, if `counts` is a local array of 8
//   }
#ifndef SCC_PASSES_CHECKPLAN_H
#define SCC_PASSES_CHECKPLAN_H

#include "LoopRanges.h"
#include "analysis/Accesses.h"
#include "analysis/Objects.h"

#include <deque>

namespace llvm {
class AllocaInst;
class Function;
} // namespace llvm

namespace scc {

class Barriers;
class ParameterRooms;

/// One load of a base's end from the shadow, which any number of checks may share.
struct EndLoad {
  llvm::Value *Base;
  llvm::Instruction *Before;
  /// The base may be any bit pattern here.
  bool Masked;
  /// Set where a loop indexes from a new base each time round, as in `matrix[row][column]`. There is
  /// no settled end to carry on with then, so the end is looked up a few bytes into the row, which
  /// is inside even a one-based one. How far is worked out before this instruction.
  llvm::Instruction *LookAheadBefore = nullptr;
  /// It is loaded ahead of its first check, or has more than one. Otherwise that check compares
  /// straight with the shadow.
  bool IsKept = false;
  // Set on emission.
  llvm::Value *LookAhead = nullptr;
  llvm::Value *Emitted = nullptr;
};

/// What a loop compares with in place of an end, so that a check is one instruction. If the base lies outside
/// its object, the loop carries on with the limit for the end that the slow path settled on.
struct Limit {
  const EndLoad *Of;
  /// With 0, the limit is the highest address that has \p Reach bytes before the end. Otherwise it counts
  /// the elements of this size, from the base on, that have.
  int64_t Scale;
  int64_t Reach;
  llvm::AllocaInst *Variable = nullptr; // set on emission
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
  /// Its end is loaded outside its loop.
  bool IsHoisted = false;
  /// Other checks have the same anchor and the same end.
  bool HasSiblings = false;
  /// An escape that needs no check until the process has objects without gaps.
  bool OnlyAmongPools = false;

  // The bound: a constant, a shared end, or if neither the end found at the lowest address.
  std::optional<KnownObject> Object = std::nullopt;
  EndLoad *End = nullptr;
  Limit *Carried = nullptr;

  llvm::Instruction *place() const { return Members.front().Of.At; }
  /// An exact access vouches for its bytes, and can share a comparison.
  [[nodiscard]] bool isExact() const;
  [[nodiscard]] bool comparesIndex() const { return Carried && Carried->Scale; }
  /// What has been subtracted from the end that it compares with.
  [[nodiscard]] int64_t bias() const { return Carried ? Carried->Reach : 0; }
};

struct CheckCounts {
  unsigned Accesses = 0, Escapes = 0;
  unsigned Emitted = 0, Merged = 0, Hoisted = 0, Proved = 0;
};

struct CheckPlan {
  /// In each block's order.
  std::deque<Check> Checks;
  std::deque<EndLoad> Ends;
  std::deque<Limit> Limits;
};

CheckPlan planChecks(llvm::Function &F, BaseFinder &Bases, const Barriers &Known,
                     const ParameterRooms &Rooms, const LoopFacts &OfLoops, CheckCounts &Counts);

void emitChecks(llvm::Function &F, CheckPlan &Plan);

} // namespace scc

#endif
