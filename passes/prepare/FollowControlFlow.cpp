// follow-control-flow: tells the runtime where control arrives other than by a call or a return.
//
// After a longjmp or a catch, `__scc_landed` ends the locals of the frames that were skipped. At
// the start of a thread, `__scc_thread_entered` gives it a number and a stack for signals.
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "follow-control-flow"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumLandings, "Places where skipped frames are cleared");
SCC_COUNTER(NumThreadStarts, "Start routines of threads");

static bool isLanding(const CallBase &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  return Name == "__cxa_begin_catch" || Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp ||
         (Call.hasFnAttr(Attribute::ReturnsTwice) &&
          is_contained(
              {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "__sigsetjmp_cancel", "vfork"},
              Name));
}

static void clearSkippedFrames(CallBase &Call) {
  Instruction *Place = &*insertionPointAfter(Call);
  if (Call.getType()->isIntegerTy()) { // The first return, with 0, skips nothing.
    Value *CameBack = Builder(Place).CreateIsNotNull(&Call);
    Place = SplitBlockAndInsertIfThen(CameBack, Place, /*Unreachable=*/false);
  }
  Builder B(Place);
  callRuntime(B, runtime::__scc_landed);
  ++NumLandings;
}

static Function *startRoutineOf(const CallBase &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  const unsigned Index = Name == "pthread_create" ? 2 : Name == "thrd_create" ? 1 : ~0U;
  return Index < Call.arg_size() ? dyn_cast<Function>(Call.getArgOperand(Index)) : nullptr;
}

static bool startsCxxThread(const Function &F) {
  return (F.getName().starts_with("_ZNSt6thread11_State_impl") &&
          F.getName().ends_with("6_M_runEv")) ||
         F.getName().starts_with("_ZNSt3__114__thread_proxy");
}

PreservedAnalyses FollowControlFlowPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  SmallVector<CallBase *> Landings;
  SetVector<Function *> StartRoutines;
  for (Function &F : make_filter_range(M, isChecked)) {
    if (startsCxxThread(F))
      StartRoutines.insert(&F);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && isLanding(*Call) && !Call->isMustTailCall())
        Landings.push_back(Call);
      else if (Function *Routine = Call ? startRoutineOf(*Call) : nullptr;
               Routine && isChecked(*Routine))
        StartRoutines.insert(Routine);
    }
  }
  for (Function *Routine : StartRoutines) {
    Builder B(&*Routine->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    callRuntime(B, runtime::__scc_thread_entered);
    ++NumThreadStarts;
  }
  // Splitting the entry block must not leave its allocas behind the split.
  for (CallBase *Call : Landings) {
    gatherStaticAllocas(*Call->getFunction());
    clearSkippedFrames(*Call);
  }
  return Landings.empty() && StartRoutines.empty() ? PreservedAnalyses::all()
                                                   : PreservedAnalyses::none();
}
