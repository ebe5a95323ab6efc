#include "Follower.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;

RarePath::RarePath(Value *Condition, Instruction *Place, const DebugLoc &At)
    : Head(Place->getParent()), Inside(SplitBlockAndInsertIfThen(
                                    Condition, Place->getIterator(), /*Unreachable=*/false,
                                    MDBuilder(Place->getContext()).createUnlikelyBranchWeights())),
      Rest(Place->getParent()) {
  Inside.SetCurrentDebugLocation(At);
  Inside.GetInsertBlock()->moveAfter(&Head->getParent()->back());
}

Value *RarePath::orElse(Value *IfTaken, Value *IfNot) {
  PHINode *Merged = PHINode::Create(IfTaken->getType(), 2, "", Rest->begin());
  Merged->addIncoming(IfNot, Head);
  Merged->addIncoming(IfTaken, Inside.GetInsertBlock());
  return Merged;
}

Value *RarePath::orZero(Value *IfTaken) {
  return orElse(IfTaken, Constant::getNullValue(IfTaken->getType()));
}

Value *scc::textOrNull(Builder &B, StringRef Text) {
  return Text.empty() ? Constant::getNullValue(B.getPtrTy())
                      : createRuntimeString(*B.GetInsertBlock()->getModule(), Text);
}

void Follower::addUse(Value *V, Instruction *Before, UseMark Mark) {
  if (!reportsValues(F) || (isa<Constant>(V) && !isa<UndefValue>(V)))
    return;
  // A branch that the optimiser has merged has no line, where its condition still may.
  DebugLoc At = Before->getDebugLoc();
  if (auto *Condition = dyn_cast<Instruction>(V); Condition && (!At || !At.getLine()))
    At = Condition->getDebugLoc();
  const Use &U = Uses.emplace_back(&Probing.addSink(V, Before), Mark, At, Stretch);
  defer([&U] {
    if (U.Of->isWritten())
      return;
    Builder Hot(U.Of->Probe);
    RarePath Path(isSet(Hot, U.Of->shadow()), U.Of->Probe, U.At);
    Builder &B = Path.inside();
    callRuntime(B, runtime::__scc_use_value,
                {U.Of->origin(), B.getInt64(U.Mark.Purpose), textOrNull(B, U.Mark.Function)});
  });
}

void Follower::noteOriginals() {
  for (const Instruction &I : instructions(F))
    Originals.insert(&I);
}

/// Adds \p Shadow, and the shadows that cannot be set unless it is.
static void findImplied(Value *Shadow, SmallVectorImpl<Instruction *> &Found) {
  constexpr size_t MostShadows = 16;
  auto *I = dyn_cast<Instruction>(Shadow);
  if (!I || Found.size() == MostShadows)
    return;
  Found.push_back(I);
  if (I->getOpcode() == Instruction::Or)
    findImplied(I->getOperand(1), Found);
  const auto *Test = dyn_cast<ICmpInst>(I);
  if (I->getOpcode() == Instruction::Or || isa<ZExtInst, SExtInst, BitCastInst>(I) ||
      (Test && Test->getPredicate() == CmpInst::ICMP_NE && match(Test->getOperand(1), m_Zero())))
    findImplied(I->getOperand(0), Found);
}

/// Once a use has been tested, its shadow counts as 0. And a load tests its own shadow anyway.
void Follower::dropRepeatedTests() {
  const DominatorTree Dominators(F);
  DenseMap<const Value *, Load *> LoadWithShadow;
  for (Load &Each : Loads)
    LoadWithShadow[Each.Of->Shadow] = &Each;
  for (const Use &U : Uses) {
    SmallVector<Instruction *> Implied;
    findImplied(U.Of->shadow(), Implied);
    for (Instruction *Shadow : Implied) {
      Load *From = LoadWithShadow.lookup(Shadow);
      const bool Fuses = From && From->Stretch == U.Stretch && U.Mark.Function.empty();
      if (Fuses && !From->ReportsFor)
        From->ReportsFor = &U;
      Shadow->replaceUsesWithIf(Constant::getNullValue(Shadow->getType()),
                                [&](const llvm::Use &Other) {
                                  return Fuses || Dominators.dominates(U.Of->Probe, Other);
                                });
    }
  }
}

/// Most of what the pass computes is 0. This spares the branches on that, also where nothing optimises.
void Follower::tidy() {
  const SimplifyQuery Query(F.getDataLayout());
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (!Originals.contains(&I) && !I.mayReadOrWriteMemory() && !I.use_empty())
        if (Value *Simpler = simplifyInstruction(&I, Query))
          I.replaceAllUsesWith(Simpler);
}

void Follower::lower(function_ref<void()> LowerPrologue) {
  tidy();
  dropRepeatedTests();
  tidy();
  LowerPrologue();
  // Splitting backwards moves each instruction once, where splitting forwards would be quadratic.
  for (const std::function<void()> &Lower : reverse(Deferred))
    Lower();
  eraseProbes(F);

  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F))
    if (!Originals.contains(&I) && isInstructionTriviallyDead(&I))
      Dead.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}
