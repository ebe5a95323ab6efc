// keep-allocator-frames: keeps a call that allocates from becoming a jump. The block's stack would lose
// the function that asked for it, and so differ between levels of optimisation.
//
//   tail call ptr @malloc(i64 %size)   becomes   notail call ptr @malloc(i64 %size)
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

PreservedAnalyses KeepAllocatorFramesPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, isChecked))
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->isMustTailCall() && Call->hasFnAttr(Attribute::AllocSize))
        Call->setTailCallKind(CallInst::TCK_NoTail);
  return PreservedAnalyses::none();
}
