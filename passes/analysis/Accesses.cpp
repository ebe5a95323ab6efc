#include "Accesses.h"

#include "MaskedWords.h"
#include "X86Intrinsics.h"
#include "support/LlvmVersions.h"
#include "support/Runtime.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

bool scc::isAlignedVectorRead(const Instruction &I) {
  constexpr uint64_t SmallestRegister = 16;
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !isa<FixedVectorType>(Load->getType()))
    return false;
  const uint64_t Size = Load->getDataLayout().getTypeStoreSize(Load->getType());
  return Size >= SmallestRegister && Load->getAlign().value() >= Size;
}

bool scc::accessesMember(const Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I))
    return false;
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  const auto *Step = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&I));
  return (Tag && Tag->getOperand(0) != Tag->getOperand(1)) ||
         (Step && Step->getSourceElementType()->isStructTy());
}

Value *scc::extractPointer(Instruction &Before, Value *Pointers, unsigned Lane) {
  Builder B(&Before);
  auto LaneOf = [&](Value *V) {
    if (!V->getType()->isVectorTy())
      return V;
    Value *Same = getSplatValue(V);
    return Same ? Same : B.CreateExtractElement(V, Lane);
  };
  auto *Step = dyn_cast<GetElementPtrInst>(Pointers);
  if (!Step || !Step->getType()->isVectorTy())
    return LaneOf(Pointers);
  return B.CreateGEP(Step->getSourceElementType(),
                     extractPointer(Before, Step->getPointerOperand(), Lane),
                     to_vector(map_range(Step->indices(), LaneOf)));
}

namespace {

class AccessLister {
public:
  AccessLister(Instruction &I, SmallVectorImpl<Access> &Found) : I(I), Found(Found) {}
  void list();

private:
  uint64_t sizeOf(Type *T) const {
    return I.getDataLayout().getTypeStoreSize(T).getKnownMinValue();
  }
  void add(Value *Address, Value *Size, unsigned Use, Value *Origin = nullptr) {
    if (Address->getType()->getPointerAddressSpace() == 0 && !Address->isSwiftError())
      Found.push_back({&I, Address, Size, Use, Origin});
  }
  void add(Value *Address, uint64_t Size, unsigned Use) {
    add(Address, ConstantInt::get(Type::getInt64Ty(I.getContext()), Size), Use);
  }
  Value *activeLanes(Value *Mask);
  void addMasked(Value *Address, Type *Vector, Value *Mask, unsigned Use);
  void addPacked(Value *Address, Type *Vector, Value *Mask, unsigned Use);
  void addLanes(function_ref<Value *(unsigned)> AddressOf, unsigned Count, Type *Vector,
                Value *Mask, unsigned Use);
  void addIndexed(IntrinsicInst &Call, unsigned First, Type *Vector, Value *Mask, unsigned Use);
  void listX86(IntrinsicInst &Call);
  void listIntrinsic(IntrinsicInst &Call);

  Instruction &I;
  SmallVectorImpl<Access> &Found;
};

} // namespace

unsigned Access::reportedUse() const {
  return Use <= SCC_WRITE && isa<AnyMemIntrinsic>(At) ? Use + SCC_IN_BULK : Use;
}

static unsigned lanesOf(const Type *Vector) {
  return cast<FixedVectorType>(Vector)->getNumElements();
}

/// x86 masks are sign bits.
Value *AccessLister::activeLanes(Value *Mask) {
  if (Mask->getType()->isIntOrIntVectorTy(1))
    return Mask;
  Builder B(&I);
  return B.CreateIsNeg(
      B.CreateBitCast(Mask, VectorType::getInteger(cast<VectorType>(Mask->getType()))));
}

/// From the first active lane to the last.
void AccessLister::addMasked(Value *Address, Type *Vector, Value *Mask, unsigned Use) {
  Builder B(&I);
  Value *Bits = B.CreateBitCast(activeLanes(Mask), B.getIntNTy(lanesOf(Vector)));
  auto Count = [&](Intrinsic::ID Zeros) {
    return B.CreateZExtOrTrunc(B.CreateBinaryIntrinsic(Zeros, Bits, B.getFalse()), B.getInt64Ty());
  };
  Value *Skipped = Count(Intrinsic::cttz);
  Value *Span = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt64(lanesOf(Vector)),
                                        B.CreateAdd(Skipped, Count(Intrinsic::ctlz)));
  Value *LaneSize = B.getInt64(sizeOf(Vector->getScalarType()));
  add(B.CreatePtrAdd(Address, B.CreateMul(Skipped, LaneSize)), B.CreateMul(Span, LaneSize), Use);
}

void AccessLister::addPacked(Value *Address, Type *Vector, Value *Mask, unsigned Use) {
  Builder B(&I);
  Value *Count =
      B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.CreateBitCast(Mask, B.getIntNTy(lanesOf(Vector))));
  add(Address,
      B.CreateMul(B.CreateZExtOrTrunc(Count, B.getInt64Ty()),
                  B.getInt64(sizeOf(Vector->getScalarType()))),
      Use);
}

void AccessLister::addLanes(function_ref<Value *(unsigned)> AddressOf, unsigned Count, Type *Vector,
                            Value *Mask, unsigned Use) {
  Builder B(&I);
  Value *Active = activeLanes(Mask);
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    add(AddressOf(Lane),
        B.CreateSelect(B.CreateExtractElement(Active, Lane),
                       B.getInt64(sizeOf(Vector->getScalarType())), B.getInt64(0)),
        Use);
}

/// An x86 gather or scatter: the pointer is argument \p First, the indices are the third, and the
/// scale is the fifth.
void AccessLister::addIndexed(IntrinsicInst &Call, unsigned First, Type *Vector, Value *Mask,
                              unsigned Use) {
  Value *Indices = Call.getArgOperand(2);
  auto AddressOf = [&](unsigned Lane) {
    Builder B(&I);
    Value *Index = B.CreateSExt(B.CreateExtractElement(Indices, Lane), B.getInt64Ty());
    Value *Scale = B.CreateZExt(Call.getArgOperand(4), B.getInt64Ty());
    return B.CreatePtrAdd(Call.getArgOperand(First), B.CreateMul(Index, Scale));
  };
  addLanes(AddressOf, std::min(lanesOf(Vector), lanesOf(Indices->getType())), Vector, Mask, Use);
}

void AccessLister::listX86(IntrinsicInst &Call) {
  auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  switch (classifyX86(Call.getIntrinsicID())) {
  case X86Access::MaskedLoad:
    return addMasked(Operand(0), Call.getType(), Operand(1), SCC_READ);
  case X86Access::MaskedStore:
    return addMasked(Operand(0), Operand(2)->getType(), Operand(1), SCC_WRITE);
  case X86Access::MaskedByteStore:
    return addMasked(Operand(2), Operand(0)->getType(), Operand(1), SCC_WRITE);
  case X86Access::UnalignedLoad:
    return add(Operand(0), sizeOf(Call.getType()), SCC_READ);
  case X86Access::Gather:
    return addIndexed(Call, 1, Call.getType(), Operand(3), SCC_READ);
  case X86Access::Scatter:
    return addIndexed(Call, 0, Operand(3)->getType(), Operand(1), SCC_WRITE);
  case X86Access::None:
    return;
  }
}

void AccessLister::listIntrinsic(IntrinsicInst &Call) {
  constexpr uint64_t VaListSize = 24;
  auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  auto LanesOf = [&](unsigned Index) {
    return [this, Pointers = Operand(Index)](unsigned Lane) {
      return extractPointer(I, Pointers, Lane);
    };
  };
  if (auto *Fill = dyn_cast<AnyMemIntrinsic>(&Call)) {
    Builder B(&I);
    Value *Size = B.CreateZExtOrTrunc(Fill->getLength(), B.getInt64Ty());
    if (auto *Copy = dyn_cast<AnyMemTransferInst>(Fill))
      add(Copy->getRawSource(), Size, SCC_READ);
    add(Fill->getRawDest(), Size, SCC_WRITE);
    return;
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::vacopy:
    add(Operand(1), VaListSize, SCC_READ);
    [[fallthrough]];
  case Intrinsic::vastart:
    // Another convention's va_list is one pointer.
    return add(Operand(0), I.getFunction()->getCallingConv() == CallingConv::Win64 ? 8 : VaListSize,
               SCC_WRITE);
  case Intrinsic::masked_load:
    return addMasked(Operand(0), Call.getType(), maskOf(Call), SCC_READ);
  case Intrinsic::masked_store:
    return addMasked(Operand(1), Operand(0)->getType(), maskOf(Call), SCC_WRITE);
  case Intrinsic::masked_expandload:
    return addPacked(Operand(0), Call.getType(), Operand(1), SCC_READ);
  case Intrinsic::masked_compressstore:
    return addPacked(Operand(1), Operand(0)->getType(), Operand(2), SCC_WRITE);
  case Intrinsic::masked_gather:
    return addLanes(LanesOf(0), lanesOf(Call.getType()), Call.getType(), maskOf(Call), SCC_READ);
  case Intrinsic::masked_scatter:
    return addLanes(LanesOf(1), lanesOf(Operand(0)->getType()), Operand(0)->getType(), maskOf(Call),
                    SCC_WRITE);
  default:
    return listX86(Call);
  }
}

void AccessLister::list() {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    const bool MayOverhang =
        isAlignedVectorRead(I) && I.getFunction()->hasFnAttribute(VectorReadsAttribute);
    add(Load->getPointerOperand(), bytesAlwaysUsed(*Load),
        MayOverhang ? SCC_VECTOR_READ : SCC_READ);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    add(Store->getPointerOperand(), sizeOf(Store->getValueOperand()->getType()), SCC_WRITE);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    add(I.getOperand(0), sizeOf(I.getOperand(1)->getType()), SCC_WRITE);
  } else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
    listIntrinsic(*Intrinsic);
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    for (const Use &Argument : Call->args())
      if (Type *Copied = Call->getParamByValType(Argument.getOperandNo()))
        add(Argument, sizeOf(Copied), SCC_READ);
  }
}

void scc::findAccesses(Instruction &I, SmallVectorImpl<Access> &Found) {
  if (!isOurs(I))
    AccessLister(I, Found).list();
}
