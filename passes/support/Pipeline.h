// Every pass of the plugin. Each is defined, and explained, in the file that bears its name.
#ifndef SCC_PASSES_PIPELINE_H
#define SCC_PASSES_PIPELINE_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace scc {

/// A module pass that also runs on optnone code.
#define SCC_DECLARE_PASS(NAME)                                                                     \
  struct NAME : llvm::PassInfoMixin<NAME> {                                                        \
    static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);    \
    static bool isRequired() { return true; }                                                      \
  }

SCC_DECLARE_PASS(AllowShrinkWrappingPass);
SCC_DECLARE_PASS(ApplyExemptionsPass);
SCC_DECLARE_PASS(CheckAccessesPass);
SCC_DECLARE_PASS(CheckFieldsPass);
SCC_DECLARE_PASS(CheckInitOrderPass);
SCC_DECLARE_PASS(NotePaddingPass);
SCC_DECLARE_PASS(CheckLibcCallsPass);
SCC_DECLARE_PASS(DropRedZonesPass);
SCC_DECLARE_PASS(CheckPointerPairsPass);
SCC_DECLARE_PASS(FollowControlFlowPass);
SCC_DECLARE_PASS(KeepAllocatorFramesPass);
SCC_DECLARE_PASS(KeepOverflowsPass);
SCC_DECLARE_PASS(KeepUncheckedFormsPass);
SCC_DECLARE_PASS(KeepUnwrittenPass);
SCC_DECLARE_PASS(MarkValuesPass);
SCC_DECLARE_PASS(PreparePass);
SCC_DECLARE_PASS(RegArgvPass);
SCC_DECLARE_PASS(RegByvalArgsPass);
SCC_DECLARE_PASS(RegGlobalsPass);
SCC_DECLARE_PASS(RegStackPass);
SCC_DECLARE_PASS(RsCallConvPass);
SCC_DECLARE_PASS(RsInvokeHelperPass);
SCC_DECLARE_PASS(RsRetargetPass);
SCC_DECLARE_PASS(RsVectorsPass);
SCC_DECLARE_PASS(SealPass);
SCC_DECLARE_PASS(SkipInterceptorsPass);
SCC_DECLARE_PASS(TagVectorReadsPass);

// reg-custom-alloc: with the standard allocators as pools, or as the driver runs it.
SCC_DECLARE_PASS(RegAllAllocatorsPass);
SCC_DECLARE_PASS(RegCustomAllocPass);

SCC_DECLARE_PASS(KeepBitcodeBeforePass);
SCC_DECLARE_PASS(KeepBitcodeAfterPass);

#undef SCC_DECLARE_PASS

struct FollowPointersPass : llvm::PassInfoMixin<FollowPointersPass> {
  explicit FollowPointersPass(bool IsBeforeLinkTimeOptimization)
      : IsBeforeLinkTimeOptimization(IsBeforeLinkTimeOptimization) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses) const;
  static bool isRequired() { return true; }

  bool IsBeforeLinkTimeOptimization;
};

struct FollowValuesPass : llvm::PassInfoMixin<FollowValuesPass> {
  explicit FollowValuesPass(bool IsBeforeLinkTimeOptimization)
      : IsBeforeLinkTimeOptimization(IsBeforeLinkTimeOptimization) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses) const;
  static bool isRequired() { return true; }

  bool IsBeforeLinkTimeOptimization;
};

/// Adds the loop half of keep-overflows, which runs just before loops are unrolled.
void registerKeepLoopOverflows(llvm::PassBuilder &Pipeline);

} // namespace scc

#endif
