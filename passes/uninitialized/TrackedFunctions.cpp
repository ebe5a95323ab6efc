#include "TrackedFunctions.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

constexpr StringLiteral Suffix = ".scc.tracked";
constexpr uint64_t Label = 0xcc646b6361727425;

/// Other features put data of their own just before a function.
static bool hasRoomForLabel(const Function &F) {
  return !F.hasPrefixData() && !F.hasMetadata(LLVMContext::MD_func_sanitize) &&
         !F.hasMetadata(LLVMContext::MD_kcfi_type) &&
         !F.hasFnAttribute("patchable-function-prefix") && F.getAlign().valueOrOne() <= 16;
}

void unwritten::labelTrackedFunctions(Module &M) {
  for (Function &F : make_filter_range(M, isChecked)) {
    // Twice, to keep the code aligned.
    if ((!F.hasLocalLinkage() || F.hasAddressTaken()) && hasRoomForLabel(F))
      F.setPrefixData(ConstantDataArray::get(M.getContext(), ArrayRef{Label, Label}));
    if (F.hasExternalLinkage() && !F.hasComdat())
      GlobalAlias::create(GlobalValue::ExternalLinkage, F.getName() + Suffix, &F)
          ->setVisibility(GlobalValue::HiddenVisibility);
  }
}

Value *unwritten::identityOf(Value *Callee) {
  auto *F = dyn_cast<Function>(Callee->stripPointerCastsAndAliases());
  if (!F)
    return isa<InlineAsm, GlobalIFunc>(Callee) ? nullptr : Callee;
  Module &M = *F->getParent();
  const std::string Name = (F->getName() + Suffix).str();
  if (GlobalValue *Known = M.getNamedValue(Name))
    return Known;
  if (!F->isDeclarationForLinker())
    return isChecked(*F) && !F->isInterposable() ? F : nullptr;
  if (F->isIntrinsic())
    return nullptr;
  Function *Weak =
      Function::Create(F->getFunctionType(), GlobalValue::ExternalWeakLinkage, Name, M);
  Weak->setVisibility(GlobalValue::HiddenVisibility);
  return Weak;
}

Value *unwritten::isUntracked(Builder &B, Value *Callee) {
  Value *Identity = identityOf(Callee);
  if (!Identity)
    return B.getTrue();
  if (const auto *Symbol = dyn_cast<GlobalValue>(Identity))
    return Symbol->hasExternalWeakLinkage() ? B.CreateIsNull(Identity) : B.getFalse();
  // Generated code may start a page that has nothing before it.
  constexpr uint64_t PageSize = 4096;
  Value *HasRoom = B.CreateIsNotNull(B.CreateAnd(B.createAddress(Callee), PageSize - sizeof Label));
  Value *Place =
      B.CreatePtrAdd(Callee, B.CreateSelect(HasRoom, B.getInt64(-sizeof Label), B.getInt64(0)));
  return B.CreateICmpNE(B.CreateAlignedLoad(B.getInt64Ty(), Place, Align(1)), B.getInt64(Label));
}
