#include "ArrayCookies.h"

#include "analysis/Bases.h"
#include "analysis/Objects.h"
#include "analysis/Offsets.h"
#include "support/ColdPath.h"

#include "llvm/IR/InstIterator.h"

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
static bool passesReference(const Access &A) {
  return A.Use == SCC_REFERENCE && isa<CallBase>(A.At);
}

SmallVector<Access> scc::findAccessesNearCookies(Function &F, BaseFinder &Bases) {
  SmallVector<Access> Found;
  for (Instruction &I : instructions(F)) {
    if (mayTouchMember(I))
      findAccesses(I, Found);
    else if (isa<CallBase>(I))
      findEscapes(I, Bases, Found);
  }
  OffsetBounds Offsets(F.getDataLayout());
  for (Access &A : Found)
    A.Origin = Bases.baseOf(A.Address);
  erase_if(Found, [&](const Access &A) {
    return (A.Use >= SCC_ESCAPE && !passesReference(A)) || isBareAddress(A.Origin) ||
           knownObject(A.Origin, F.getDataLayout()) ||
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
