#include "Members.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;
using annotation::Member;

std::optional<Member> scc::memberAt(const Value &Address) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Address);
  StringRef Text;
  if (Call && Call->getIntrinsicID() == Intrinsic::ptr_annotation &&
      getConstantStringInfo(Call->getArgOperand(1), Text) && Text.consume_front(annotation::Field))
    return Member::parse(Text);
  return std::nullopt;
}

static bool isPlainStruct(const Type *T) {
  const auto *Struct = dyn_cast<StructType>(T);
  return Struct && Struct->hasName() && !Struct->getName().starts_with("union.");
}

/// Whether the array of \p Size bytes at \p Offset in a \p Whole is followed by some other member.
static bool isFollowedIn(Type *Whole, uint64_t Offset, uint64_t Size, const DataLayout &Layout) {
  bool IsFollowed = false;
  while (isPlainStruct(Whole) && Whole->isSized() && Offset < Layout.getTypeAllocSize(Whole)) {
    const StructLayout &Places = *Layout.getStructLayout(cast<StructType>(Whole));
    const unsigned Index = Places.getElementContainingOffset(Offset);
    // An array that follows may be padding, or the room for a flexible member.
    IsFollowed |= any_of(Whole->subtypes().drop_front(Index + 1),
                         [](Type *Next) { return !Next->isArrayTy(); });
    Offset -= Places.getElementOffset(Index);
    Whole = Whole->getStructElementType(Index);
  }
  return IsFollowed && Offset == 0 && Whole->isArrayTy() && Layout.getTypeAllocSize(Whole) == Size;
}

/// Goes outwards, as in `poller->readers.bits`.
static bool isSeenToBeFollowed(const Instruction &Annotation, uint64_t Size) {
  const DataLayout &Layout = Annotation.getDataLayout();
  APInt Offset(64, 0);
  const Value *Address = Annotation.getOperand(0);
  while (const auto *Step = dyn_cast<GEPOperator>(Address)) {
    if (!Step->accumulateConstantOffset(Layout, Offset))
      return false;
    if (isFollowedIn(Step->getSourceElementType(), Offset.getZExtValue(), Size, Layout))
      return true;
    Address = Step->getPointerOperand();
  }
  const auto *Global = dyn_cast<GlobalVariable>(Address);
  return Global && isFollowedIn(Global->getValueType(), Offset.getZExtValue(), Size, Layout);
}

std::optional<Member> scc::boundingMemberAt(const Value &Address) {
  std::optional<Member> Found = memberAt(Address);
  if (!Found || !(Found->Traits & Member::MayBeFlexible))
    return Found;
  if (Found->Traits & Member::IsRoomy &&
      isSeenToBeFollowed(cast<Instruction>(Address), Found->Size))
    Found->Traits &= ~Member::MayBeFlexible;
  else if (Found->Offset == 0) // It is all of its struct.
    return std::nullopt;
  return Found;
}

SmallVector<Instruction *> scc::findMemberAnnotations(Module &M) {
  SmallVector<Instruction *> Found;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::ptr_annotation)
      for (User *U : F.users())
        if (memberAt(*U))
          Found.push_back(cast<Instruction>(U));
  return Found;
}

/// Without the annotation clang would have made a constant of `&global.array[2]`, as assembly may need it to.
static void replaceAndFold(Instruction &Old, Value *New) {
  SmallVector<GetElementPtrInst *> Steps;
  for (User *U : Old.users())
    if (auto *Step = dyn_cast<GetElementPtrInst>(U); Step && isa<Constant>(New))
      Steps.push_back(Step);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  for (GetElementPtrInst *Step : Steps)
    if (Constant *Folded = ConstantFoldInstruction(Step, Step->getDataLayout()))
      replaceAndFold(*Step, Folded);
}

void scc::removeMemberAnnotations(Module &M) {
  SmallPtrSet<GlobalVariable *, 16> Texts;
  for (Instruction *Annotation : findMemberAnnotations(M)) {
    for (Value *Operand : Annotation->operand_values())
      if (auto *Text = dyn_cast<GlobalVariable>(Operand);
          Text && Text->getSection() == "llvm.metadata")
        Texts.insert(Text);
    replaceAndFold(*Annotation, Annotation->getOperand(0));
  }
  for (GlobalVariable *Text : Texts)
    if (Text->use_empty())
      Text->eraseFromParent();
}
