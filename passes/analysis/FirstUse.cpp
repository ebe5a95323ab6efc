#include "FirstUse.h"

#include "support/Runtime.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

BasicBlock *scc::lastBlockAheadOf(ArrayRef<const Use *> Uses, const DominatorTree &Dominators) {
  BasicBlock *Common = nullptr;
  for (const Use *U : Uses) {
    auto *I = cast<Instruction>(U->getUser());
    BasicBlock *Block = isa<PHINode>(I) ? cast<PHINode>(I)->getIncomingBlock(*U) : I->getParent();
    if (!I->isLifetimeStartOrEnd() && Dominators.isReachableFromEntry(Block))
      Common = Common ? Dominators.findNearestCommonDominator(Common, Block) : Block;
  }
  return Common;
}

/// The same, but after \p First and in no loop of its own.
static BasicBlock *lastSingleBlockAheadOf(ArrayRef<const Use *> Uses, BasicBlock *First,
                                          const DominatorTree &Dominators,
                                          const CycleInfo &Cycles) {
  BasicBlock *Common = scc::lastBlockAheadOf(Uses, Dominators);
  if (!Common || !Dominators.dominates(First, Common))
    return nullptr;
  while (Common != First && Cycles.getCycle(Common) && !Cycles.getCycle(Common)->contains(First))
    Common = Dominators[Common]->getIDom()->getBlock();
  // Within an irreducible loop, a block may come round again without its dominator.
  const bool Repeats = Cycles.getCycle(Common) && !Cycles.getCycle(Common)->isReducible();
  return Repeats ? nullptr : Common;
}

Instruction *scc::latestPlace(AllocaInst &Local, Instruction *Start,
                              const DominatorTree &Dominators, const CycleInfo &Cycles) {
  const SmallVector<const Use *> Uses(make_pointer_range(Local.uses()));
  BasicBlock *Last = lastSingleBlockAheadOf(Uses, Start->getParent(), Dominators, Cycles);
  return !Last || Last == Start->getParent() ? Start : &*Last->getFirstInsertionPt();
}

static SmallVector<const Use *> findWaysOut(const AllocaInst &Local) {
  SmallVector<const Use *> Found;
  for (SmallVector<const Value *> Pending{&Local}; !Pending.empty();) {
    for (const Use &U : Pending.pop_back_val()->uses()) {
      const auto *I = cast<Instruction>(U.getUser());
      const bool IsAddress = isa<StoreInst>(I) && U.getOperandNo() == 1;
      if (isa<GetElementPtrInst>(I))
        Pending.push_back(I);
      else if (!IsAddress && !isa<LoadInst, ICmpInst, MemIntrinsic>(I) &&
               !I->isLifetimeStartOrEnd() &&
               !(scc::isOurs(*I) && I->use_empty() && !isa<StoreInst>(I)))
        Found.push_back(&U);
    }
  }
  return Found;
}

Instruction *scc::lastEnclosedPlace(AllocaInst &Local, Instruction *Start,
                                    const DominatorTree &Dominators, const CycleInfo &Cycles) {
  const SmallVector<const Use *> Ways = findWaysOut(Local);
  if (Ways.empty())
    return nullptr;
  BasicBlock *Last = lastSingleBlockAheadOf(Ways, Start->getParent(), Dominators, Cycles);
  if (!Last)
    return Start;
  Instruction *Place = Last->getTerminator();
  for (const Use *U : Ways)
    if (auto *I = cast<Instruction>(U->getUser());
        I->getParent() == Last && !isa<PHINode>(I) && I->comesBefore(Place))
      Place = I;
  return Last == Start->getParent() && Place->comesBefore(Start) ? Start : Place;
}
