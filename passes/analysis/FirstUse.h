// Where a local has to be ready. A buffer that only an error needs is then prepared only for an error.
#ifndef SCC_PASSES_FIRSTUSE_H
#define SCC_PASSES_FIRSTUSE_H

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace scc {

/// The last block that dominates \p Uses, apart from the markers of scopes. Null if none of them can run.
llvm::BasicBlock *lastBlockAheadOf(llvm::ArrayRef<const llvm::Use *> Uses,
                                   const llvm::DominatorTree &Dominators);

/// The last place after \p Start that is ahead of all uses of \p Local, and in no loop of its own.
llvm::Instruction *latestPlace(llvm::AllocaInst &Local, llvm::Instruction *Start,
                               const llvm::DominatorTree &Dominators,
                               const llvm::CycleInfo &Cycles);

/// The same, ahead of the uses by which its address may get out of the function. Null if there are none.
llvm::Instruction *lastEnclosedPlace(llvm::AllocaInst &Local, llvm::Instruction *Start,
                                     const llvm::DominatorTree &Dominators,
                                     const llvm::CycleInfo &Cycles);

} // namespace scc

#endif
