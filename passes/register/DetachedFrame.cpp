#include "DetachedFrame.h"

#include "analysis/FirstUse.h"
#include "support/AsmRegisters.h"
#include "support/GiveUps.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

// After a longjmp, a register that holds the frame's address could be stale.
DetachedFrame::DetachedFrame(Function &F)
    : F(F), IsPossible((options::UseAfterReturn || options::UseAfterReturnByOption) &&
                       !F.callsFunctionThatReturnsTwice()) {}

void DetachedFrame::add(Value &Local, const LocalUses &Uses, uint64_t Size, Align Alignment) {
  // Assembly may have no register to spare for the frame's address.
  if (!IsPossible || !Uses.MayBeKept || isAsmMemoryOperand(Local))
    return;
  Alignment = std::max(Alignment, Align(SCC_GRANULE));
  const uint64_t Offset = alignTo(Length + SCC_GRANULE, Alignment);
  if (Offset + scc_padded_size(Size) > SCC_LARGEST_DETACHED_FRAME) {
    giveUp(F, SCC_GIVE_UP_FRAME_TOO_LARGE);
    return;
  }
  Offsets[&Local] = Offset;
  Length = Offset + scc_padded_size(Size);
  Strictest = std::max(Strictest, Alignment);
}

void DetachedFrame::acquire(Builder &B, bool MayRealign) {
  if (Offsets.empty())
    return;
  AllocaInst *Slot = B.createSlot(ArrayType::get(B.getInt8Ty(), Length), "fallback");
  Fallback = alignRoom(B, *Slot, Strictest, MayRealign);
  B.CreateStore(Fallback, Fallback);
  B.CreateStore(B.getInt64(0),
                B.CreatePtrAdd(Fallback, B.getInt64(offsetof(scc_fallback, is_settled))));
  Frame = callRuntime(
      B, runtime::__scc_detach_frame,
      {Fallback, B.getInt64(scc_detached_class(Length)), B.getInt32(options::UseAfterReturn)});
}

Value *DetachedFrame::loadFrame(Builder &B) const {
  return B.CreateLoad(B.getPtrTy(), Fallback, "frame");
}

void DetachedFrame::release(Builder &B) const {
  if (Fallback)
    B.CreateAlignedStore(ConstantPointerNull::get(B.getPtrTy()), loadFrame(B), Strictest)
        ->setAtomic(AtomicOrdering::Release);
}

Instruction *DetachedFrame::relocate(Builder &B, Value &Local) const {
  const uint64_t Offset = Offsets.at(&Local);
  // The first word of the fallback leads to the frame, long after its register has been reused.
  DIBuilder Debug(*B.GetInsertBlock()->getModule(), /*AllowUnresolved=*/false);
  replaceDbgDeclare(&Local, Fallback, Debug, DIExpression::DerefBefore, static_cast<int>(Offset));
  return cast<Instruction>(B.CreatePtrAdd(Frame, B.getInt64(Offset)));
}

Value *DetachedFrame::addressForEnding(Builder &B, const Value &Local) const {
  return B.CreatePtrAdd(loadFrame(B), B.getInt64(Offsets.at(&Local)));
}

namespace {
/// A local's start and the addresses at constant offsets from it, which the optimiser likes to hoist.
struct Addresses {
  SmallVector<Instruction *> InOrder;
  /// The last that is ahead of their other uses.
  DomTreeNode *Block;
};
} // namespace

static Addresses findAddresses(Instruction &Start, const DominatorTree &Dominators) {
  SmallVector<Instruction *> Found{&Start};
  SmallVector<const Use *> Others;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    for (const Use &U : Found[Next]->uses()) {
      if (auto *Step = dyn_cast<GetElementPtrInst>(U.getUser());
          Step && Step->hasAllConstantIndices())
        Found.push_back(Step);
      else
        Others.push_back(&U);
    }
  }
  BasicBlock *Block = lastBlockAheadOf(Others, Dominators);
  return {Found, Dominators[Block ? Block : Start.getParent()]};
}

void DetachedFrame::sinkAcquisition() {
  if (!Frame || F.hasOptNone())
    return;
  const DominatorTree Dominators(F);
  Dominators.updateDFSNumbers();
  SmallVector<Addresses, 4> Locals;
  for (User *Start : Frame->users())
    Locals.push_back(findAddresses(*cast<Instruction>(Start), Dominators));
  sort(Locals, [](const Addresses &A, const Addresses &B) {
    return A.Block->getDFSNumIn() < B.Block->getDFSNumIn();
  });

  // The runtime gives every call the answer of the first, so one call serves the blocks that it dominates.
  Instruction *Call = Locals.front().Block == Dominators.getRootNode() ? Frame : nullptr;
  for (const Addresses &Local : Locals) {
    BasicBlock *Block = Local.Block->getBlock();
    if (Block == Frame->getParent())
      continue;
    if (!Call || !Dominators.dominates(Call->getParent(), Block)) {
      Call = Frame->clone();
      Call->insertInto(Block, Block->getFirstInsertionPt());
    }
    Instruction &Place =
        Call->getParent() == Block ? *Call->getNextNode() : *Block->getFirstInsertionPt();
    Local.InOrder.front()->replaceUsesOfWith(Frame, Call);
    for (Instruction *Address : Local.InOrder)
      moveBefore(*Address, Place);
  }
  if (Frame->use_empty())
    std::exchange(Frame, nullptr)->eraseFromParent();
}
