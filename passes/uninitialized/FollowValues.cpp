// follow-values: keeps a bit of shadow for each bit of each value, and reports a use of one that was never
// written. LLVM's MemorySanitizer pass does the arithmetic (Probes.h). Memory and calls are ours, since
// they must put up with unchecked code (FollowMemory.h, FollowCalls.h).
#include "FollowCalls.h"
#include "FollowMemory.h"
#include "MaskedStores.h"
#include "analysis/Objects.h"
#include "support/Pipeline.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace scc;

static bool isOpaqueCopy(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Code && isOurs(I) && StringRef(Code->getAsmString()).empty() && Call->arg_size() == 1 &&
         Call->getType() == Call->getArgOperand(0)->getType();
}

/// Our own loads are from fixed addresses. The others are those of va_arg, which no other check wants.
static bool mayCarryValues(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isa<LoadInst, PHINode>(getUnderlyingObject(Load->getPointerOperand()));
  return isa<GetElementPtrInst, CastInst, PHINode, SelectInst, BinaryOperator>(I);
}

/// What the other passes have added is left alone, unless the program's own values go through it.
static void reclaimCarriers(Function &F) {
  SmallVector<Instruction *> Pending;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isOpaqueCopy(I)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    } else if (I.hasMetadata(CarriesValuesMetadata)) {
      I.setMetadata(LLVMContext::MD_nosanitize, nullptr);
    } else if (!isOurs(I) || asUseMark(I)) {
      Pending.push_back(&I);
    }
  }
  while (!Pending.empty()) {
    for (Value *Operand : Pending.pop_back_val()->operands()) {
      if (auto *I = dyn_cast<Instruction>(Operand); I && isOurs(*I) && mayCarryValues(*I)) {
        I->setMetadata(LLVMContext::MD_nosanitize, nullptr);
        Pending.push_back(I);
      }
    }
  }
}

/// mark-values could not know which locals would get a gap. Now the runtime need not find that out.
static void shortenBirths(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    const EntryPoint *Entry = Call ? findEntryPoint(Call->getCalledOperand()->getName()) : nullptr;
    const bool IsEnclosed = Entry == &runtime::__scc_begin_enclosed;
    if (!Call || (!IsEnclosed && Entry != &runtime::__scc_begin_unwritten))
      continue;
    Value *Local = Call->getArgOperand(0);
    auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(1));
    if (!isLocalStart(Local) || !Size || Size->getZExtValue() > INT32_MAX)
      continue;
    Builder B(Call);
    callRuntime(B, runtime::__scc_begin_with_gap, {Local, Size, B.getInt32(IsEnclosed)});
    Call->eraseFromParent();
  }
}

/// Every function now reads and writes shadow.
static void dropMemoryPromises(Module &M) {
  AttributeMask Promises;
  Promises.addAttribute(Attribute::Memory).addAttribute(Attribute::Speculatable);
  for (Function &F : M) {
    if (!F.isIntrinsic())
      F.removeFnAttrs(Promises);
    // Link-time optimisation must not inline a body that is left as it is.
    if (F.hasAvailableExternallyLinkage())
      F.removeFnAttr(Attribute::SanitizeMemory);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(I))
        Call->removeFnAttrs(Promises);
  }
}

namespace {

struct FollowedFunction {
  FollowedFunction(Function &F, const CallGraphFacts &Graph);
  bool follow(Instruction &I);
  void lower();

  Follower Values;
  MemoryFollower Memory;
  CallFollower Calls;
};

} // namespace

static SmallVector<Instruction *> inOrderOfExecution(Function &F) {
  SmallVector<Instruction *> All;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    append_range(All, make_pointer_range(*Block));
  return All;
}

/// Returns whether LLVM's pass is to keep away from \p I.
bool FollowedFunction::follow(Instruction &I) {
  if (const std::optional<UseMark> Mark = asUseMark(I)) {
    Values.addUse(I.getOperand(0), &I, *Mark);
    Values.defer([&I] { I.eraseFromParent(); });
    return true;
  }
  if (isOurs(I) && !isUnwritten(&I))
    return true;
  if (isa<SwitchInst, IndirectBrInst>(I) ||
      (isa<BranchInst>(I) && cast<BranchInst>(I).isConditional())) {
    Values.addUse(I.getOperand(0), &I, {SCC_DECIDES, ""});
    return true;
  }
  return Memory.follow(I) || Calls.follow(I);
}

FollowedFunction::FollowedFunction(Function &F, const CallGraphFacts &Graph)
    : Values(F), Memory(Values), Calls(Values, Graph) {
  const BasicBlock *Block = nullptr;
  for (Instruction *I : inOrderOfExecution(F)) {
    if (isProbe(*I))
      continue;
    if (std::exchange(Block, I->getParent()) != I->getParent())
      Values.endStretch();
    const bool MayNotReturn = isa<CallBase>(I) && !isOurs(*I) && !isa<IntrinsicInst>(I);
    if (follow(*I))
      makeOurs(I);
    if (MayNotReturn)
      Values.endStretch();
  }
  Values.noteOriginals();
}

void FollowedFunction::lower() {
  Values.Probing.harvest();
  Calls.resolveWrittenParameters();
  Values.lower([&] { Calls.lowerPrologue(); });
}

PreservedAnalyses FollowValuesPass::run(Module &M, ModuleAnalysisManager &Analyses) const {
  const SmallVector<Function *> Functions(make_pointer_range(make_filter_range(M, followsValues)));
  if (Functions.empty())
    return PreservedAnalyses::all();
  for (Function *F : Functions) {
    removeUnreachableBlocks(*F);
    shortenBirths(*F);
    generalizeMaskedStores(*F);
    reclaimCarriers(*F);
  }
  const CallGraphFacts Graph(M, IsBeforeLinkTimeOptimization);
  std::deque<FollowedFunction> All;
  for (Function *F : Functions)
    All.emplace_back(*F, Graph);
  auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  PerFunction.clear();
  runMemorySanitizer(M, Analyses);
  for (FollowedFunction &Each : All)
    Each.lower();
  reachVariadicArraysByPointer(M);
  dropMemoryPromises(M);

  FunctionPassManager Tidying;
  Tidying.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Tidying.addPass(InstCombinePass());
  // A load's shadow is 0 on its usual path, which can then skip the later tests of it.
  Tidying.addPass(JumpThreadingPass(/*T=*/12));
  Tidying.addPass(ADCEPass());
  PerFunction.clear();
  for (Function *F : Functions) {
    F->removeFnAttr(FollowsValuesAttribute);
    if (!F->hasOptNone())
      Tidying.run(*F, PerFunction);
  }
  return PreservedAnalyses::none();
}
