// The plugin's entry point, and the one place that says in which order the passes run.
#include "ApplyExemptions.h"
#include "Options.h"
#include "SimplifyStructRegSignatures.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace scc;

/// What must see the program before inlining erases it.
static ModulePassManager beforeOptimizer() {
  ModulePassManager Passes;
  Passes.addPass(ApplyExemptionsPass());
  return Passes;
}

/// The instrumentation proper. It runs last so that only surviving objects and accesses pay.
static ModulePassManager afterOptimizer() {
  ModulePassManager Passes;
  // First, so that the other passes see the final signatures and frames.
  Passes.addPass(SimplifyStructRegSignaturesPass(SignatureScope::Internal));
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
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) { Passes.addPass(beforeOptimizer()); });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(afterOptimizer());
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "scc", "0.1", registerPasses};
}
