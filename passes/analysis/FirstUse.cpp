#include "FirstUse.h"

using namespace llvm;

Instruction *scc::latestPlace(AllocaInst &Local, Instruction *Start,
                              const DominatorTree &Dominators, const CycleInfo &Cycles) {
  BasicBlock *First = Start->getParent();
  BasicBlock *Common = nullptr;
  for (const Use &U : Local.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    BasicBlock *Block = isa<PHINode>(I) ? cast<PHINode>(I)->getIncomingBlock(U) : I->getParent();
    if (!I->isLifetimeStartOrEnd() && Dominators.isReachableFromEntry(Block))
      Common = Common ? Dominators.findNearestCommonDominator(Common, Block) : Block;
  }
  if (!Common || !Dominators.dominates(First, Common))
    return Start;
  while (Common != First && Cycles.getCycle(Common) && !Cycles.getCycle(Common)->contains(First))
    Common = Dominators[Common]->getIDom()->getBlock();
  // Within an irreducible loop, a block may come round again without its dominator.
  const bool Repeats = Cycles.getCycle(Common) && !Cycles.getCycle(Common)->isReducible();
  return Common == First || Repeats ? Start : &*Common->getFirstInsertionPt();
}
