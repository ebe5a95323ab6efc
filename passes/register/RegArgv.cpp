// reg-argv: registers the arguments and the environment on entry to main.
//
//   define i32 @main(i32 %argc, ptr %argv) {
//     call ptr @poolargvregister(i32 %argc, ptr %argv)
//
// A main without parameters can still reach the environment, so it is given them.
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/Module.h"

#define DEBUG_TYPE "reg-argv"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumMains, "Definitions of main that register their arguments");

PreservedAnalyses RegArgvPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  Function *Main = M.getFunction("main");
  // An exempt main has checked callees too.
  if (!Main || !isOpen(*Main) || Main->hasLocalLinkage())
    return PreservedAnalyses::all();

  LLVMContext &Context = M.getContext();
  if (Main->arg_empty() && Main->use_empty() && !Main->isVarArg()) {
    SignatureRewriter Rewriter(Main->getFunctionType());
    Rewriter.insertParameter(0, Type::getInt32Ty(Context), "argc");
    Rewriter.insertParameter(1, PointerType::getUnqual(Context), "argv");
    Main = &Rewriter.rewrite(*Main);
    for (BasicBlock &Block : *Main) // Its callee's prototype is no longer the same.
      if (CallInst *Jump = Block.getTerminatingMustTailCall())
        Jump->setTailCallKind(CallInst::TCK_Tail);
  }
  if (Main->arg_size() < 2 || !Main->getArg(0)->getType()->isIntegerTy(32) ||
      !Main->getArg(1)->getType()->isPointerTy())
    return PreservedAnalyses::all();

  Main->removeParamAttr(1, Attribute::ReadNone);
  Main->removeParamAttr(1, CapturesAttribute);
  Builder B(&*Main->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  callRuntime(B, runtime::poolargvregister, {Main->getArg(0), Main->getArg(1)});
  ++NumMains;
  return PreservedAnalyses::none();
}
