#include "Comparisons.h"

#include "analysis/Offsets.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// Given the integer of a pointer that walks, the code generator would walk that too, in a second register.
Value *Comparison::create(Builder &B) const {
  auto AsPointer = [&](Value *V) {
    return isa<PtrToIntInst>(V) ? cast<User>(V)->getOperand(0) : B.CreateIntToPtr(V, B.getPtrTy());
  };
  return isa<PtrToIntInst>(Left) ? B.CreateICmp(Test, AsPointer(Left), AsPointer(Right))
                                 : B.CreateICmp(Test, Left, Right);
}

Value *scc::currentEnd(Builder &B, const Check &C) {
  const EndLoad &End = *C.End;
  if (!End.IsKept) {
    Value *Base = B.createAddress(End.Base);
    return B.createShadowLoad(End.LookAhead ? B.CreateAdd(Base, End.LookAhead) : Base, End.Masked);
  }
  return C.Carried ? B.CreateLoad(B.getInt64Ty(), C.Carried->Variable) : End.Emitted;
}

Comparison scc::isBeyond(Builder &B, const Check &C, Value *End, int64_t Bias) {
  const int64_t Offset = C.High - Bias;
  if (C.VariableSize) {
    constexpr uint64_t LargestSize = uint64_t{1} << SCC_ADDRESS_BITS; // So that nothing wraps.
    Value *Size = C.VariableSize;
    if (largestValue(Size) > LargestSize)
      Size = B.CreateBinaryIntrinsic(Intrinsic::umin, Size, B.getInt64(LargestSize));
    return {CmpInst::ICMP_SGT, B.CreateAdd(B.createAddress(C.Anchor, Offset), Size), End};
  }
  if (Offset == 1)
    return {CmpInst::ICMP_SGE, B.createAddress(C.Anchor), End};
  // The code generator shares the subtraction, which leaves each of them one instruction.
  if (C.HasSiblings && Offset != 0)
    return {CmpInst::ICMP_SLT, B.CreateSub(End, B.createAddress(C.Anchor)), B.getInt64(Offset)};
  return {CmpInst::ICMP_SGT, B.createAddress(C.Anchor, Offset), End};
}

Comparison scc::isBelowBase(Builder &B, const Check &C) {
  if (C.IsHoisted && C.Low < 0) {
    Builder BeforeLoop(C.End->Before);
    return {CmpInst::ICMP_SLT, B.createAddress(C.Anchor), BeforeLoop.createAddress(C.Base, -C.Low)};
  }
  return {CmpInst::ICMP_SLT, B.createAddress(C.Anchor, std::min<int64_t>(C.Low, 0)),
          B.createAddress(C.Base)};
}

bool scc::isWholeElement(const Check &C) {
  const std::optional<IndexedAddress> Element = asIndexedAddress(C.Anchor);
  return Element && Element->Pointer == C.Base && C.Low == 0 && C.High > 1 &&
         C.High <= Element->Scale;
}

bool scc::retriesAtAddress(const Check &C) {
  return C.MayBeBelowBase && C.Anchor != C.Base && !C.Carried && !C.VariableSize &&
         C.Members.front().Of.Use < SCC_ESCAPE;
}

Value *scc::passesAtAddress(Builder &B, const Check &C, Value *End) {
  Value *Base = B.createAddress(C.Base);
  Value *There = B.createShadowLoad(B.createAddress(C.Anchor, C.Low), /*Masked=*/true);
  Value *BaseIsOutside =
      B.CreateAnd(B.CreateICmpUGT(End, B.getInt64(SCC_LAST_CODE)), B.CreateICmpSLE(End, Base));
  return B.CreateAnd(
      B.CreateICmpSLE(B.createAddress(C.Anchor, C.High), There),
      B.CreateOr({B.CreateICmpEQ(There, End), B.CreateICmpEQ(There, Base), BaseIsOutside}));
}

BoundTest scc::leavesKnownObject(Builder &B, const Check &C) {
  // Testing the index itself leaves the scaling to the access's addressing mode.
  if (const std::optional<IndexedAddress> Element = asIndexedAddress(C.Anchor);
      Element && Element->Pointer == C.Base && C.Low >= 0 && C.Low < Element->Scale &&
      std::cmp_less_equal(C.High, C.Object->Size))
    return {
        {CmpInst::ICMP_UGT, Element->Index, B.getInt64((C.Object->Size - C.High) / Element->Scale)},
        Element->Scale,
        0};
  Value *Distance = B.CreateSub(B.createAddress(C.Anchor, C.Low), B.createAddress(C.Base));
  const uint64_t Span = C.High - C.Low;
  if (Span > C.Object->Size)
    return {{CmpInst::ICMP_UGE, Distance, B.getInt64(0)}, 1, C.Low};
  return {{CmpInst::ICMP_UGT, Distance, B.getInt64(C.Object->Size - Span)}, 1, C.Low};
}
