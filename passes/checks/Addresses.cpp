#include "Addresses.h"

#include "analysis/Offsets.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace scc;

/// Out of bounds, these flags would make the address poison, and let a comparison be folded away.
static void dropInBoundsFlags(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Step = dyn_cast<GetElementPtrInst>(&I); Step && !Step->hasAllConstantIndices())
      Step->setNoWrapFlags(GEPNoWrapFlags::none());
}

/// `a[i + 2]` becomes `(a + i)[2]`, and `a[2 - i]` becomes `(a - i)[2]`, so that neighbours have one anchor.
static void splitConstantOffsets(Function &F) {
  using namespace PatternMatch;
  for (BasicBlock &Block : F) {
    SmallDenseMap<Value *, Value *> Negations;
    for (Instruction &I : make_early_inc_range(Block)) {
      const std::optional<IndexedAddress> Element = isOurs(I) ? std::nullopt : asIndexedAddress(&I);
      Value *Rest = nullptr;
      const APInt *Amount = nullptr;
      if (!Element || !I.getType()->isPointerTy())
        continue;
      const bool Subtracts = match(Element->Index, m_Sub(m_APInt(Amount), m_Value(Rest)));
      if ((!Subtracts && !match(Element->Index, m_AddLike(m_Value(Rest), m_APInt(Amount)))) ||
          Amount->isZero() || !Amount->isSignedIntN(16))
        continue;
      IRBuilder<> B(&I);
      if (Subtracts) {
        Value *&Negated = Negations[Rest];
        Rest = Negated = Negated ? Negated : B.CreateNeg(Rest);
      }
      Value *Anchor = B.CreateGEP(B.getIntNTy(8 * Element->Scale), Element->Pointer, Rest);
      Value *Address = B.CreatePtrAdd(Anchor, B.getInt64(Amount->getSExtValue() * Element->Scale));
      Address->takeName(&I);
      I.replaceAllUsesWith(Address);
      I.eraseFromParent();
    }
  }
}

/// Unrolling leaves each copy of a body its own copy of an address, and they would not share a check.
static void mergeEqualAddresses(Function &F) {
  for (BasicBlock &Block : F) {
    SmallDenseMap<std::pair<Value *, Value *>, Instruction *, 16> Latest;
    for (Instruction &I : make_early_inc_range(Block)) {
      if (!isa<GetElementPtrInst>(I) || isOurs(I) || cast<GEPOperator>(I).hasAllConstantIndices())
        continue;
      Instruction *&Same = Latest[{I.getOperand(0), I.getOperand(I.getNumOperands() - 1)}];
      if (Same && Same->isIdenticalToWhenDefined(&I)) {
        I.replaceAllUsesWith(Same);
        I.eraseFromParent();
      } else {
        Same = &I;
      }
    }
  }
}

void scc::normalizeAddresses(Function &F) {
  if (!F.hasOptNone())
    splitConstantOffsets(F);
  mergeEqualAddresses(F);
  dropInBoundsFlags(F);
}
