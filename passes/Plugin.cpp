// The plugin's entry point, and the one place that says in which order the passes run.
#include "fields/CheckIndexes.h"
#include "retarget/SimplifyStructRegSignatures.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace scc;

/// What must see the program before inlining erases it.
static ModulePassManager beforeOptimizer() {
  ModulePassManager Passes;
  if (!options::KeepBitcode.empty())
    Passes.addPass(KeepBitcodeBeforePass());
  // The calls that it removes would hide a pointer's object from the rest.
  if (options::Uninitialized)
    Passes.addPass(NotePaddingPass());
  Passes.addPass(RsRetargetPass());
  // These exempt functions, so they precede `prepare`, which chooses the rest.
  Passes.addPass(ApplyExemptionsPass());
  if (options::Freestanding)
    Passes.addPass(KeepUncheckedFormsPass());
  Passes.addPass(RegCustomAllocPass());
  // It removes the annotations on members, which would hide idioms from `prepare`.
  Passes.addPass(CheckIndexesPass());
  Passes.addPass(PreparePass());
  if (options::PointerCompare || options::PointerSubtract)
    Passes.addPass(CheckPointerPairsPass());
  Passes.addPass(CheckFieldsPass());
  Passes.addPass(KeepOverflowsPass());
  // Last, since the passes above go by all the stores to a variable.
  if (options::Uninitialized)
    Passes.addPass(KeepUnwrittenPass());
  return Passes;
}

/// The instrumentation proper. It runs last so that only surviving objects and accesses pay.
static ModulePassManager afterOptimizer(ThinOrFullLTOPhase Phase) {
  const bool IsPreLink =
      Phase == ThinOrFullLTOPhase::ThinLTOPreLink || Phase == ThinOrFullLTOPhase::FullLTOPreLink;
  ModulePassManager Passes;
  // First, so that the other passes see the final signatures and frames. Values would lose their
  // shadow in its temporaries.
  if (!options::Uninitialized)
    Passes.addPass(SimplifyStructRegSignaturesPass(SignatureScope::Internal));
  Passes.addPass(FollowPointersPass(IsPreLink));
  // The runtime must know each local whose address this gives it.
  if (options::Uninitialized)
    Passes.addPass(MarkValuesPass());
  // It settles which globals are constructed at run time, and their descriptors then say so.
  Passes.addPass(CheckInitOrderPass());
  // Objects get their final places before any check works out a bound from them.
  Passes.addPass(RegGlobalsPass());
  Passes.addPass(RegArgvPass());
  Passes.addPass(RegByvalArgsPass());
  Passes.addPass(RegStackPass());
  Passes.addPass(FollowControlFlowPass());
  // A pointer that a library call's check has seen needs no check for escaping.
  Passes.addPass(CheckLibcCallsPass());
  // Not where the linker is still to inline.
  if (Phase == ThinOrFullLTOPhase::None)
    Passes.addPass(DropRedZonesPass());
  Passes.addPass(CheckAccessesPass());
  // This late, its branches do not keep those checks from being merged.
  Passes.addPass(LowerIndexChecksPass());
  // After the other checks, whose plan its branches and calls would spoil.
  if (options::Uninitialized)
    Passes.addPass(FollowValuesPass(IsPreLink));
  // The checks know a library call by its callee, which this hides.
  Passes.addPass(SkipInterceptorsPass());
  Passes.addPass(KeepAllocatorFramesPass());
  Passes.addPass(SealPass());
  if (!options::KeepBitcode.empty())
    Passes.addPass(KeepBitcodeAfterPass());
  return Passes;
}

static bool parsePass(StringRef Name, ModulePassManager &Passes,
                      ArrayRef<PassBuilder::PipelineElement> /*Inner*/) {
#define SCC_PASS(NAME, CREATE)                                                                     \
  if (Name == (NAME)) {                                                                            \
    Passes.addPass(CREATE);                                                                        \
    return true;                                                                                   \
  }
#include "Passes.def"
#undef SCC_PASS
  return false;
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parsePass);
  honourNoSanitizeFlags(Builder);
  // Again, now that variables no longer hide where their pointers lead.
  Builder.registerPipelineEarlySimplificationEPCallback(
      withPhase([](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(KeepOverflowsPass());
      }));
  registerKeepLoopOverflows(Builder);
  registerSimplifyIndexChecks(Builder);
  Builder.registerOptimizerEarlyEPCallback(
      withPhase([](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(TagVectorReadsPass());
      }));
  Builder.registerPipelineStartEPCallback([&Builder](ModulePassManager &Passes, OptimizationLevel) {
    Passes.addPass(beforeOptimizer());
    // Registered this late so as to follow clang's own additions: a fuzzer's coverage must not
    // count the branches of our checks.
    Builder.registerOptimizerLastEPCallback(
        withPhase([](ModulePassManager &Last, OptimizationLevel, ThinOrFullLTOPhase Phase) {
          Last.addPass(afterOptimizer(Phase));
          if (Phase == ThinOrFullLTOPhase::None)
            Last.addPass(AllowShrinkWrappingPass());
        }));
  });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "scc", "0.1", registerPasses};
}
