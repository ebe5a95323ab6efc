#include "LoadFacts.h"

#include "Marks.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace scc;

static const AllocaInst *privateLocalOf(const User &Access) {
  const auto *Local = dyn_cast_if_present<AllocaInst>(getLoadStorePointerOperand(&Access));
  return Local && Local->hasMetadata(PrivateMetadata) ? Local : nullptr;
}

/// The optimiser turns a test of a word's upper part into a comparison of all of it.
static bool mayIgnoreLowBytes(const ICmpInst &Comparison) {
  const auto *Limit = dyn_cast<ConstantInt>(Comparison.getOperand(1));
  if (!Limit || Comparison.isEquality() || Comparison.getFunction()->hasOptNone())
    return false;
  const bool IsBelow =
      ICmpInst::isLT(Comparison.getPredicate()) || ICmpInst::isGE(Comparison.getPredicate());
  return (IsBelow ? Limit->getValue().countr_zero() : Limit->getValue().countr_one()) >= 8;
}

/// Type-based alias information is only left on the load of one scalar of the source's.
static bool isScalarInSource(const LoadInst &Load) {
  const MDNode *Tag = Load.getMetadata(LLVMContext::MD_tbaa);
  const auto *Type =
      Tag && Tag->getNumOperands() > 1 ? dyn_cast<MDNode>(Tag->getOperand(1)) : nullptr;
  const auto *Name = Type ? dyn_cast<MDString>(Type->getOperand(0)) : nullptr;
  return Name && Name->getString() != "omnipotent char";
}

/// Whether this use of what \p Load has loaded may depend on some of its bytes only.
static bool takesApart(const Use &U, const LoadInst &Load) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Comparison = dyn_cast<ICmpInst>(I))
    return mayIgnoreLowBytes(*Comparison) && !isScalarInSource(Load);
  if (const auto *Call = dyn_cast<CallBase>(I); Call && !isa<IntrinsicInst>(Call))
    return Call->isArgOperand(&U) && !Call->paramHasAttr(U.getOperandNo(), Attribute::NoUndef);
  if (isa<ReturnInst>(I))
    return !isScalarInSource(Load) && !I->getFunction()->hasRetAttribute(Attribute::NoUndef);
  return isa<TruncInst, BitCastInst>(I) || I->isShift() || I->getOpcode() == Instruction::And;
}

static bool isUsedWhole(const LoadInst &Load) {
  constexpr size_t MostValues = 64;
  SmallPtrSet<const Value *, 8> Seen{&Load};
  SmallVector<const Value *> Pending{&Load};
  auto Follow = [&](const Value *V) {
    if (Seen.insert(V).second)
      Pending.push_back(V);
  };
  while (!Pending.empty() && Seen.size() <= MostValues) {
    for (const Use &U : Pending.pop_back_val()->uses()) {
      const auto *I = cast<Instruction>(U.getUser());
      if (isOurs(*I))
        continue;
      if (takesApart(U, Load))
        return false;
      if (const AllocaInst *Local = privateLocalOf(*I)) {
        for (const User *Access : Local->users())
          if (isa<LoadInst>(Access))
            Follow(Access);
      } else if (isa<BinaryOperator, CastInst, PHINode, SelectInst, FreezeInst, IntrinsicInst>(I)) {
        Follow(I);
      }
    }
  }
  return Pending.empty() || isScalarInSource(Load);
}

uint64_t scc::factsOf(const LoadInst &Load) {
  const bool IsCopied = all_of(Load.uses(), [](const Use &U) {
    const auto &I = *cast<Instruction>(U.getUser());
    return (isOurs(I) && !asUseMark(I)) ||
           (isa<StoreInst>(I) && U.getOperandNo() == 0 && !privateLocalOf(I));
  });
  if (IsCopied)
    return SCC_IS_COPIED;
  const Type *T = Load.getType();
  const bool IsScalar =
      (T->isIntOrPtrTy() || T->isFloatingPointTy()) && !Load.getName().starts_with("bf.");
  return IsScalar && isUsedWhole(Load) ? SCC_IS_USED_WHOLE : 0;
}
