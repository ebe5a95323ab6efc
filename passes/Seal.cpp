// seal: finishes a checked module, so that it can be optimised or compiled again but never
// instrumented twice.
//
//   define void @f() sanitize_address memory(read)   becomes   sanitize_address "scc-checked"
//
// sanitize_address stays, so that link-time optimisation inlines no check into a function that has
// a red zone.
#include "Counter.h"
#include "Options.h"
#include "Pipeline.h"
#include "Runtime.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#define DEBUG_TYPE "seal"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumSealed, "Functions sealed");

/// A check reads the shadow, and may write it or end the program.
static void dropFalsePromises(Function &F) {
  AttributeMask Promises;
  for (auto Kind : {Attribute::Memory, Attribute::Speculatable, Attribute::WillReturn})
    Promises.addAttribute(Kind);
  F.removeFnAttrs(Promises);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledOperand() == &F)
      Call->removeFnAttrs(Promises);
}

/// Every module defines it, and the linker keeps one for the runtime to read.
static void defineOnce(Module &M, StringRef Name, Constant *Value) {
  if (M.getNamedValue(Name))
    return;
  auto *Global = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                    GlobalValue::WeakAnyLinkage, Value, Name);
  Global->setVisibility(GlobalValue::HiddenVisibility);
  Global->setComdat(M.getOrInsertComdat(Name));
  exemptGlobal(*Global);
  appendToCompilerUsed(M, Global);
}

PreservedAnalyses SealPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Any = false;
  for (Function &F : make_filter_range(M, isChecked)) {
    F.removeFnAttr(VectorReadsAttribute);
    F.addFnAttr(SealedAttribute);
    dropFalsePromises(F);
    Any = true;
    ++NumSealed;
  }
  if (!Any)
    return PreservedAnalyses::all();

  // A module may use the shadow without calling the runtime, and must still have it linked.
  LLVMContext &Context = M.getContext();
  auto *Start =
      cast<GlobalValue>(M.getOrInsertFunction("__scc_init", Type::getVoidTy(Context)).getCallee());
  Start->setVisibility(GlobalValue::HiddenVisibility);
  defineOnce(M, "__scc_runtime", Start);
  if (!options::Explain.empty())
    defineOnce(M, "__scc_explain_path", ConstantDataArray::getString(Context, options::Explain));
  if (!options::BuiltInOptions.empty())
    defineOnce(M, "__scc_built_in_options",
               ConstantDataArray::getString(Context, options::BuiltInOptions));
  return PreservedAnalyses::none();
}
