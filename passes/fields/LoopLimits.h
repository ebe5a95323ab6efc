// Finds what ends the loops around an instruction, in code that has not been optimised. That tells
//
//   for (i = 0; i < 32; i++) palette->red[i] = 0;        which is meant to clear green[16] too,
//
// from a loop whose limit is wrong.
#ifndef SCC_PASSES_LOOPLIMITS_H
#define SCC_PASSES_LOOPLIMITS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace scc {

class LoopLimits {
public:
  /// The blocks of \p F must stay as they are while this is in use.
  explicit LoopLimits(llvm::Function &F) : F(F) {}

  /// Each may be a number of trips, or a pointer at which to stop. All are available at \p I.
  llvm::SmallVector<llvm::Value *, 2> around(const llvm::Instruction &I, bool OnlyConstants);

private:
  llvm::Function &F;
  llvm::DominatorTree Dominators;
  std::optional<llvm::LoopInfo> Loops;
};

/// For one of those limits: whether its loop runs it down to 0.
bool countsTripsLeft(const llvm::Value &Limit);

} // namespace scc

#endif
