#include "Epochs.h"

#include "support/Runtime.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GenericIteratedDominanceFrontier.h"

using namespace llvm;
using namespace scc;

/// LLVM calls most of libc `nofree`, fclose and qsort included, so that is not enough.
static bool isHarmlessCall(const CallBase &Call) {
  return isa<IntrinsicInst>(Call) || Call.onlyReadsMemory() || Call.hasFnAttr(HarmlessAttribute) ||
         (Call.isInlineAsm() && isOurs(Call)) ||
         (Call.hasFnAttr(Attribute::NoFree) && Call.onlyAccessesInaccessibleMemOrArgMem());
}

static bool synchronizes(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isAcquireOrStronger(Load->getOrdering());
  return I.isAtomic() && !isa<StoreInst>(I);
}

bool Barriers::isBarrier(const Instruction &I) const {
  if (isOurs(I) && I.hasMetadata(EndsObjectMetadata))
    return true;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !isHarmlessCall(*Call) && !Harmless.contains(Call->getCalledFunction());
  return synchronizes(I);
}

Barriers::Barriers(Module &M) {
  // Hope for the best, then strike out functions and their callers.
  for (const Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable())
      Harmless.insert(&F);
  // A function's own locals end too, but its caller had no end loaded for those.
  auto Harms = [&](const Instruction &I) {
    return !(isOurs(I) && I.hasMetadata(EndsObjectMetadata)) && isBarrier(I);
  };
  SmallVector<const Function *> Pending;
  for (const Function &F : M)
    if (Harmless.contains(&F) && any_of(instructions(F), Harms))
      Pending.push_back(&F);
  while (!Pending.empty()) {
    const Function *F = Pending.pop_back_val();
    if (!Harmless.erase(F))
      continue;
    for (const User *U : F->users())
      if (const auto *Call = dyn_cast<CallBase>(U); Call && isBarrier(*Call))
        Pending.push_back(Call->getFunction());
  }
}

/// Places the meetings as SSA construction would place the phis of a variable that barriers assign.
Epochs::Epochs(Function &F, DominatorTree &Dominators, const Barriers &Known) {
  SmallPtrSet<BasicBlock *, 32> WithBarrier;
  DenseMap<const BasicBlock *, Epoch> LastBarrier;
  for (Instruction &I : instructions(F)) {
    if (!Known.isBarrier(I))
      continue;
    WithBarrier.insert(I.getParent());
    if (!I.isTerminator())
      LastBarrier[I.getParent()] = &I;
  }
  // ForwardIDFCalculator's header does not compile as C++20 with libstdc++ 16.
  IDFCalculatorBase<BasicBlock, /*IsPostDom=*/false> Frontier(Dominators);
  Frontier.setDefiningBlocks(WithBarrier);
  SmallVector<BasicBlock *> Found;
  Frontier.calculate(Found);
  const DenseSet<const BasicBlock *> Meetings(Found.begin(), Found.end());

  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode())) {
    const BasicBlock *Block = Node->getBlock();
    Epoch First = Block;
    if (Node->getIDom() && !Meetings.contains(Block)) {
      const BasicBlock *Above = Node->getIDom()->getBlock();
      First =
          Known.isBarrier(*Above->getTerminator()) ? Above->getTerminator() : atTerminator(Above);
    }
    const Value *Last = LastBarrier.lookup(Block);
    Bounds[Block] = {First, Last ? Last : First};
  }
}
