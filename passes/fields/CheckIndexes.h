// The passes that hold an index to its container or its array member.
#ifndef SCC_PASSES_CHECKINDEXES_H
#define SCC_PASSES_CHECKINDEXES_H

#include "ElementUses.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace scc {

struct CheckIndexesPass : llvm::PassInfoMixin<CheckIndexesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

struct LowerIndexChecksPass : llvm::PassInfoMixin<LowerIndexChecksPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

void registerSimplifyIndexChecks(llvm::PassBuilder &Pipeline);

// The two halves of check-indexes.

/// Each adds some checks. None runs until all are known, or a check's own loads would count as uses.
using PlannedChecks = llvm::SmallVector<std::function<void()>, 0>;

void planContainerChecks(llvm::Function &F, ElementUses &Uses, PlannedChecks &Planned);
void planMemberChecks(llvm::Function &F, ElementUses &Uses, PlannedChecks &Planned);

} // namespace scc

#endif
