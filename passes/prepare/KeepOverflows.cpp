// keep-overflows: the optimiser deletes an access that it can see is out of bounds, and zeroes any
// index into an object of one element. So those accesses are judged before it gets the chance.
//
//   store i8 0, ptr %past.the.end      is preceded by      call @__scc_check_range(...)
//
// Correct code has next to none of them, so this costs nothing. Unrolling makes more of them
// visible, which the loop pass foresees.
#include "analysis/Accesses.h"
#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/Counter.h"
#include "support/Pipeline.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

#define DEBUG_TYPE "keep-overflows"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumKept, "Accesses judged before the optimiser can delete them");

/// On an access that this pass, which runs several times, has already put a call before.
constexpr StringLiteral KeptMetadata = "scc.kept";

using Overflows =
    function_ref<bool(const Access &, Value &Object, uint64_t ObjectSize, uint64_t Size)>;

/// Judges the accesses of \p I to a named local or global that \p Test picks.
static bool keepIf(Instruction &I, Overflows Test) {
  SmallVector<Access, 2> Accesses;
  if (isa<LoadInst, StoreInst, MemIntrinsic>(I) && !I.hasMetadata(KeptMetadata))
    findAccesses(I, Accesses);
  bool Kept = false;
  for (const Access &A : Accesses) {
    Value *Base = getUnderlyingObject(A.Address);
    const auto *Size = dyn_cast<ConstantInt>(A.Size);
    const std::optional<KnownObject> Object = knownObject(Base, I.getDataLayout());
    if (!Size || Size->isZero() || !Object || !isa<AllocaInst, GlobalVariable>(Base) ||
        !Test(A, *Base, Object->Size, Size->getZExtValue()))
      continue;
    dropWrapFlags(A.Address);
    Builder B(&I);
    callRuntime(
        B, runtime::__scc_check_range,
        {createInnerBase(B, Base, Object->Size), A.Address, A.Size, B.getInt64(A.reportedUse())});
    setFlagMetadata(I, KeptMetadata);
    Kept = true;
    ++NumKept;
  }
  return Kept;
}

static bool isOutside(const APInt &Offset, uint64_t ObjectSize, uint64_t Size) {
  return Offset.ugt(ObjectSize) || Size > ObjectSize - Offset.getZExtValue();
}

static bool isVisibleOverflow(const Access &A, Value &Object, uint64_t ObjectSize, uint64_t Size) {
  const DataLayout &Layout = A.At->getDataLayout();
  APInt Offset(64, 0);
  const Value *Rest =
      A.Address->stripAndAccumulateConstantOffsets(Layout, Offset, /*AllowNonInbounds=*/true);
  if (Rest == &Object)
    return isOutside(Offset, ObjectSize, Size);
  const auto *Step = dyn_cast<GEPOperator>(Rest);
  if (!Step)
    return false;
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index)
    if (!isa<Constant>(Index.getOperand()) &&
        Index.getSequentialElementStride(Layout).getKnownMinValue() >= ObjectSize)
      return true;
  return false;
}

PreservedAnalyses KeepOverflowsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Changed = false;
  for (Function &F : make_filter_range(M, isChecked))
    if (!F.hasOptNone())
      for (Instruction &I : instructions(F))
        Changed |= keepIf(I, isVisibleOverflow);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

namespace {

struct KeepLoopOverflowsPass : PassInfoMixin<KeepLoopOverflowsPass> {
  static PreservedAnalyses run(Loop &L, LoopAnalysisManager & /*Analyses*/,
                               LoopStandardAnalysisResults &Results, LPMUpdater & /*Updater*/) {
    ScalarEvolution &Evolution = Results.SE;
    const unsigned Trips = Evolution.getSmallConstantTripCount(&L);
    if (!Trips || !L.getLoopLatch() || L.getExitingBlock() != L.getLoopLatch() ||
        !isChecked(*L.getHeader()->getParent()))
      return PreservedAnalyses::all();

    auto LeavesObject = [&](const Access &A, Value &Object, uint64_t ObjectSize, uint64_t Size) {
      const auto *Walk = dyn_cast<SCEVAddRecExpr>(
          Evolution.getMinusSCEV(Evolution.getSCEV(A.Address), Evolution.getSCEV(&Object)));
      return Walk && Walk->getLoop() == &L && any_of(std::array{0U, Trips - 1}, [&](unsigned Trip) {
               const auto *Offset = dyn_cast<SCEVConstant>(Walk->evaluateAtIteration(
                   Evolution.getConstant(Walk->getType(), Trip), Evolution));
               return Offset && isOutside(Offset->getAPInt(), ObjectSize, Size);
             });
    };
    bool Changed = false;
    for (BasicBlock *Block : L.blocks())
      if (Results.DT.dominates(Block, L.getLoopLatch()))
        for (Instruction &I : *Block)
          Changed |= keepIf(I, LeavesObject);
    if (!Changed)
      return PreservedAnalyses::all();
    Evolution.forgetLoop(&L);
    return getLoopPassPreservedAnalyses();
  }
};

} // namespace

void scc::registerKeepLoopOverflows(PassBuilder &Pipeline) {
  Pipeline.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) { Passes.addPass(KeepLoopOverflowsPass()); });
}
