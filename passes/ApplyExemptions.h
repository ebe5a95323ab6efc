#ifndef SCC_PASSES_APPLYEXEMPTIONS_H
#define SCC_PASSES_APPLYEXEMPTIONS_H

#include "llvm/IR/PassManager.h"

namespace scc {

/// Marks the functions and globals that the source or an ignore list wants left unchecked.
struct ApplyExemptionsPass : llvm::PassInfoMixin<ApplyExemptionsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace scc

#endif
