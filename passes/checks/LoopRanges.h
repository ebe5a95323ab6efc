// Checks the whole range of a counted loop once, and then runs a copy that leaves those checks out.
//
//   for (i = 0; i < n; i++)            if (a + n <= end(a))
//     check(a + i), sum += a[i];   =>    for (i = 0; i < n; i++) sum += a[i];
//                                      else
//                                        for (i = 0; i < n; i++) check(a + i), sum += a[i];
//
// A range that fails is no error: the loop may leave early, or its base may lie outside the array, as
// a one-based array's does. It only leads to the copy with the exact checks, so a report is what it
// would have been.
#ifndef SCC_PASSES_LOOPRANGES_H
#define SCC_PASSES_LOOPRANGES_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class TargetLibraryInfo;
} // namespace llvm

namespace scc {

class Barriers;

struct LoopFacts {
  /// The loads and stores that a range check stands for.
  llvm::DenseSet<const llvm::Instruction *> InRange;
  /// The blocks of the checked copies, and of loops with few rounds. There, size matters more than speed.
  llvm::DenseSet<const llvm::BasicBlock *> Minor;
};

LoopFacts checkLoopRanges(llvm::Function &F, const Barriers &Known,
                          llvm::TargetLibraryInfo &Library);

} // namespace scc

#endif
