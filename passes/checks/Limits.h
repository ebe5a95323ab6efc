// Moves the arithmetic of a loop's checks out of the loop.
//
//   for (...)                                      count = max(end(a) - a, 0) / 4
//     check(a <= a + i && a + i + 1 <= end(a))     for (...)
//     sum += a[i];                           =>      check((unsigned)i < count), sum += a[i];
//
// The address then needs no register of its own, and one comparison stands for both bounds. A pointer that
// walks is compared with `end - 4` instead.
#ifndef SCC_PASSES_LIMITS_H
#define SCC_PASSES_LIMITS_H

#include "Comparisons.h"

namespace scc {

/// Once the checks have all their members.
void chooseLimits(CheckPlan &Plan, const LoopFacts &OfLoops);

/// Gives the limit's variable the value that follows from \p End.
void setLimit(Builder &B, const Limit &L, llvm::Value *End);

/// For a check that compares its index.
Comparison exceedsCount(Builder &B, const Check &C);

} // namespace scc

#endif
