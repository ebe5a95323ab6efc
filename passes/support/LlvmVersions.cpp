// Clang runs ASan's or MSan's pass whenever its front end acts for that sanitizer. From LLVM 20 on, those
// passes leave a module alone if it has a flag. In 19, every function is exempt while they run.
#include "LlvmVersions.h"

#if LLVM_VERSION_MAJOR >= 20

void scc::honourNoSanitizeFlags(llvm::PassBuilder & /*Pipeline*/) {}

#else

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

/// The driver gives it to every clang. It silences a warning that 19 does not have.
static cl::opt<bool> IgnoreRedundant("ignore-redundant-instrumentation", cl::Hidden);

static bool mustStayOut(StringRef Pass, const Module &M) {
  return (Pass == "AddressSanitizerPass" && M.getModuleFlag("nosanitize_address")) ||
         (Pass == "MemorySanitizerPass" && M.getModuleFlag("nosanitize_memory"));
}

static void setOption(StringRef Name, StringRef Value) {
  cl::getRegisteredOptions().lookup(Name)->addOccurrence(0, Name, Value);
}

void scc::honourNoSanitizeFlags(PassBuilder &Pipeline) {
  PassInstrumentationCallbacks *Callbacks = Pipeline.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  auto Exempted = std::make_shared<SmallVector<Function *>>();
  Callbacks->registerBeforeNonSkippedPassCallback([Exempted](StringRef Pass, Any Unit) {
    const Module **M = any_cast<const Module *>(&Unit);
    if (!M || !mustStayOut(Pass, **M))
      return;
    setOption("asan-globals", "0");
    setOption("asan-constructor-kind", "none");
    for (Function &F : const_cast<Module &>(**M)) {
      if (F.isDeclaration() || F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation))
        continue;
      F.addFnAttr(Attribute::DisableSanitizerInstrumentation);
      Exempted->push_back(&F);
    }
  });
  Callbacks->registerAfterPassCallback([Exempted](StringRef, Any, const PreservedAnalyses &) {
    while (!Exempted->empty())
      Exempted->pop_back_val()->removeFnAttr(Attribute::DisableSanitizerInstrumentation);
  });
}

#endif
