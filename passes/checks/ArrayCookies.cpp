#include "ArrayCookies.h"

#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "analysis/Offsets.h"
#include "support/ColdPath.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// Only arrays of classes have a count. And delete[] reads it, with an i64 load that has no type tag.
static bool mayTouchMember(const Instruction &I) {
  if (I.getFunction()->hasOptNone() || I.hasMetadata(LLVMContext::MD_tbaa))
    return accessesMember(I);
  return isa<LoadInst, StoreInst>(I) && !I.getType()->isIntegerTy(64);
}

/// As `this` is in `array[-1].size()`. A reference that is returned may be meant for `&v[-1]`.
static void findReferences(CallBase &Call, SmallVectorImpl<Access> &Found) {
  if (isOurs(Call) || isa<IntrinsicInst>(Call) || Call.hasMetadata(NoEscapeMetadata))
    return;
  Value *NoSize = ConstantInt::get(Type::getInt64Ty(Call.getContext()), 0);
  for (const Use &Argument : Call.args())
    if (Argument->getType() == PointerType::getUnqual(Call.getContext()) &&
        Call.getParamDereferenceableBytes(Argument.getOperandNo()) &&
        !Call.isByValArgument(Argument.getOperandNo()))
      Found.push_back({&Call, Argument, NoSize, SCC_REFERENCE});
}

SmallVector<Access> scc::findAccessesNearCookies(Function &F, BaseFinder &Bases) {
  SmallVector<Access> Found;
  for (Instruction &I : instructions(F)) {
    if (mayTouchMember(I))
      findAccesses(I, Found);
    else if (auto *Call = dyn_cast<CallBase>(&I))
      findReferences(*Call, Found);
  }
  OffsetBounds Offsets(F.getDataLayout());
  for (Access &A : Found)
    A.Origin = Bases.baseOf(A.Address);
  erase_if(Found, [&](const Access &A) {
    return isBareAddress(A.Origin) || knownObject(A.Origin, F.getDataLayout()) ||
           Offsets.largestOffset(A.Address, A.Origin) != Unbounded;
  });
  return Found;
}

void scc::checkAgainstCookie(const Access &A) {
  // The count is an object's first word, or its second if the elements are aligned to 16 bytes.
  constexpr int64_t Reach = 16;
  dropWrapFlags(A.Address);
  ColdPath Path(A.At);
  Path.enterIfBoth(Path.hot().CreateICmpULT(A.Address, A.Origin), [&](Builder &B) {
    Value *End = B.createShadowLoad(B.createAddress(A.Address), /*Masked=*/true);
    return B.CreateICmpNE(End, B.createShadowLoad(B.createAddress(A.Address, -Reach), true));
  });
  callRuntime(Path.cold(), runtime::__scc_check_array_cookie,
              {A.Address, A.Size, Path.cold().getInt64(A.Use)});
}
