// The comparisons that checks make, whether they end in a branch or inside a piece of assembly.
// A 4-byte access at `p` fails if `p + 4 > end`, or if `p < base` and the shadow has another end for p.
#ifndef SCC_PASSES_COMPARISONS_H
#define SCC_PASSES_COMPARISONS_H

#include "CheckPlan.h"
#include "support/Runtime.h"

namespace scc {

/// Holds where the check fails.
struct Comparison {
  llvm::CmpInst::Predicate Test;
  llvm::Value *Left, *Right;

  llvm::Value *create(Builder &B) const;
};

/// The end less the check's bias.
llvm::Value *currentEnd(Builder &B, const Check &C);

/// Whether the checked bytes go beyond \p End, which has had \p Bias subtracted.
Comparison isBeyond(Builder &B, const Check &C, llvm::Value *End, int64_t Bias);

/// Whether the checked bytes may start before the base.
Comparison isBelowBase(Builder &B, const Check &C);

/// In `base[i]`, an element below the base ends at the base or before. So the address after it, which the
/// other comparison needs anyway, can stand in for its own.
bool isWholeElement(const Check &C);

/// For a check with a constant bound and a fixed size. Left, times Scale, is the distance from the
/// base to `Anchor + Offset`.
struct BoundTest : Comparison {
  int64_t Scale, Offset;
};
BoundTest leavesKnownObject(Builder &B, const Check &C);

/// An indexed access that fails gets a second try before the slow path, since one-based arrays and
/// stacks that grow down from an end would go there every time. It passes if it fits the object that it
/// lands in, and its base is in that object, just past it, or in no object.
bool retriesAtAddress(const Check &C);
llvm::Value *passesAtAddress(Builder &B, const Check &C, llvm::Value *End);

} // namespace scc

#endif
