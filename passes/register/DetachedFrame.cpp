#include "DetachedFrame.h"

#include "support/AsmRegisters.h"
#include "support/GiveUps.h"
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
  if (!IsPossible || !Uses.Escapes || isAsmMemoryOperand(Local))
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
  Frame = callRuntime(
      B, runtime::__scc_detach_frame,
      {Fallback, B.getInt64(scc_detached_class(Length)), B.getInt32(options::UseAfterReturn)});
}

void DetachedFrame::release(Builder &B) const {
  if (Frame)
    B.CreateAlignedStore(ConstantPointerNull::get(B.getPtrTy()), Frame, Strictest)
        ->setAtomic(AtomicOrdering::Release);
}

Instruction *DetachedFrame::relocate(Builder &B, Value &Local) const {
  const uint64_t Offset = Offsets.at(&Local);
  // The first word of the fallback leads to the frame, long after its register has been reused.
  DIBuilder Debug(*B.GetInsertBlock()->getModule(), /*AllowUnresolved=*/false);
  replaceDbgDeclare(&Local, Fallback, Debug, DIExpression::DerefBefore, static_cast<int>(Offset));
  return cast<Instruction>(B.CreatePtrAdd(Frame, B.getInt64(Offset)));
}
