// simplify-index-checks: takes index checks out of the optimiser's way.
//
// One that is known to pass goes at once, and so does one that repeats another. And before a loop is
// vectorised, a check that it makes on each trip is made once, for the first index that does not fit:
//
//   for (i = 0; i < n; i++) check(i < size), v[i] = 0;      becomes      check(n <= size); for (...) v[i] = 0;
//
// That is only done if nothing can end the loop early, so the error is certain to come.
#include "CheckIndexes.h"
#include "IndexChecks.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#define DEBUG_TYPE "simplify-index-checks"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumHoisted, "Index checks made once for a whole loop");

static void eraseCheck(CallInst &Check) {
  SmallVector<WeakTrackingVH> Operands(Check.arg_begin(), Check.arg_end());
  Check.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
}

static SmallVector<CallInst *> findIndexChecks(Function &F) {
  SmallVector<CallInst *> Found;
  if (hasIndexChecks(*F.getParent()))
    for (Instruction &I : instructions(F))
      if (CallInst *Check = asIndexCheck(I))
        Found.push_back(Check);
  return Found;
}

static PreservedAnalyses keepingBlocks() {
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

static bool makesEveryTrip(const Loop &L) {
  return L.isInnermost() && L.getLoopPreheader() && L.getLoopLatch() &&
         L.getExitingBlock() == L.getLoopLatch() && all_of(L.blocks(), [](BasicBlock *Block) {
           return all_of(*Block, [](Instruction &I) {
             return asIndexCheck(I) || isGuaranteedToTransferExecutionToSuccessor(&I);
           });
         });
}

/// Rewrites \p Check in terms of what is known before \p L. Returns false if it cannot.
static bool coverAllTrips(CallInst &Check, const Loop &L, ScalarEvolution &Evolution) {
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  bool Moved = false;
  auto IsInvariant = [&](IndexCheck::Operand Which) {
    return L.makeLoopInvariant(Check.getArgOperand(Which), Moved, nullptr, nullptr, &Evolution);
  };
  if (!IsInvariant(IndexCheck::StartAt) || !IsInvariant(IndexCheck::CountAt) ||
      !isa<Constant>(Check.getArgOperand(IndexCheck::SpareAt)) || !IsInvariant(IndexCheck::UseAt) ||
      !IsInvariant(IndexCheck::ElementAt))
    return false;
  if (IsInvariant(IndexCheck::IndexAt))
    return IsInvariant(IndexCheck::FitsAt);

  const auto *Walk =
      dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Check.getArgOperand(IndexCheck::IndexAt)));
  const auto *Stride = Walk && Walk->getLoop() == &L
                           ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
                           : nullptr;
  const SCEV *LastTrip = Evolution.getBackedgeTakenCount(&L);
  auto Expander = makeExpander<SCEVExpander>(Evolution, "index");
  if (!Stride || !Stride->getAPInt().isSignedIntN(32) || isa<SCEVCouldNotCompute>(LastTrip) ||
      LastTrip->getType()->getScalarSizeInBits() > 64 ||
      !Expander.isSafeToExpandAt(LastTrip, Before) ||
      !Expander.isSafeToExpandAt(Walk->getStart(), Before))
    return false;

  Builder B(Before);
  const int64_t Step = Stride->getAPInt().getSExtValue();
  Value *First = Expander.expandCodeFor(Walk->getStart(), B.getInt64Ty(), Before);
  Value *Last = B.CreateZExt(Expander.expandCodeFor(LastTrip, nullptr, Before), B.getInt64Ty());
  Value *Limit = B.CreateAdd(Check.getArgOperand(IndexCheck::CountAt),
                             Check.getArgOperand(IndexCheck::SpareAt));
  Value *Room = Step > 0 ? B.createSum(B.CreateSub(Limit, First), -1) : First;
  Value *GoodTrips =
      B.CreateSelect(B.CreateICmpULT(First, Limit),
                     B.createSum(B.CreateUDiv(Room, B.getInt64(std::abs(Step))), 1), B.getInt64(0));
  Check.setArgOperand(IndexCheck::FitsAt, B.CreateICmpUGT(GoodTrips, Last));
  Check.setArgOperand(IndexCheck::IndexAt,
                      B.CreateAdd(First, B.CreateMul(GoodTrips, Stride->getValue())));
  return true;
}

/// Puts \p Check at the end of \p Block, but before the loads of its element that have gone there already.
static void moveAheadOfLoads(CallInst &Check, BasicBlock &Block) {
  Instruction *Place = Block.getTerminator();
  for (Instruction *Before = Place->getPrevNode();
       Before && !isa<PHINode, AllocaInst>(Before) && !Before->isEHPad() &&
       !Before->mayHaveSideEffects() && !is_contained(Check.args(), Before);
       Before = Before->getPrevNode())
    Place = Before;
  moveBefore(Check, *Place);
}

static void hoistChecks(Function &F, FunctionAnalysisManager &Analyses) {
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  const DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  DenseMap<const Loop *, bool> IsSuitable;
  for (CallInst *Check : findIndexChecks(F)) {
    const Loop *L = Loops.getLoopFor(Check->getParent());
    if (!L)
      continue;
    const auto [Known, IsNew] = IsSuitable.try_emplace(L);
    if (IsNew)
      Known->second = makesEveryTrip(*L);
    if (!Known->second || !Dominators.dominates(Check->getParent(), L->getLoopLatch()) ||
        !coverAllTrips(*Check, *L, Analyses.getResult<ScalarEvolutionAnalysis>(F)))
      continue;
    moveAheadOfLoads(*Check, *L->getLoopPreheader());
    ++NumHoisted;
  }
}

namespace {

struct DropPassingChecksPass : PassInfoMixin<DropPassingChecksPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    DenseMap<std::pair<const Value *, const Value *>, const CallInst *> Earlier;
    bool Changed = false;
    for (CallInst *Check : findIndexChecks(F)) {
      const Value *Fits = Check->getArgOperand(IndexCheck::FitsAt);
      const std::pair<const Value *, const Value *> Key(
          Fits, Check->getArgOperand(IndexCheck::ElementAt));
      const CallInst *Same = isa<Constant>(Fits) ? nullptr : Earlier.lookup(Key);
      if (Fits == ConstantInt::getTrue(F.getContext()) ||
          (Same && Analyses.getResult<DominatorTreeAnalysis>(F).dominates(Same, Check))) {
        eraseCheck(*Check);
        Changed = true;
      } else {
        Earlier[Key] = Check;
      }
    }
    return Changed ? keepingBlocks() : PreservedAnalyses::all();
  }
};

struct HoistChecksPass : PassInfoMixin<HoistChecksPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const SmallVector<CallInst *> Checks = findIndexChecks(F);
    if (none_of(Checks, [&](const CallInst *Check) {
          return Analyses.getResult<LoopAnalysis>(F).getLoopFor(Check->getParent());
        }))
      return PreservedAnalyses::all();
    // A call that may not return has kept the loads that follow it in the loop, the next check's count
    // among them. These two passes delete nothing for being undefined, so they may be told that it returns.
    FunctionPassManager HoistLoads;
    HoistLoads.addPass(
        createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
    HoistLoads.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
    for (CallInst *Check : Checks)
      Check->addFnAttr(Attribute::WillReturn);
    HoistLoads.run(F, Analyses);
    for (CallInst *Check : findIndexChecks(F))
      Check->removeFnAttr(Attribute::WillReturn);
    hoistChecks(F, Analyses);
    DropPassingChecksPass::run(F, Analyses);
    return PreservedAnalyses::none();
  }
};

} // namespace

void scc::registerSimplifyIndexChecks(PassBuilder &Pipeline) {
  Pipeline.registerPeepholeEPCallback([](FunctionPassManager &Passes, OptimizationLevel) {
    Passes.addPass(DropPassingChecksPass());
  });
  Pipeline.registerOptimizerEarlyEPCallback(
      withPhase([](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(HoistChecksPass()));
      }));
}
