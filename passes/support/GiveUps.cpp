#include "GiveUps.h"

#include "Runtime.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

/// Lists a reason for each time that it was counted.
static constexpr StringLiteral ListName = "scc.give_ups";

void scc::giveUp(Function &F, scc_give_up Reason) {
  LLVMContext &Context = F.getContext();
  F.getParent()->getOrInsertNamedMetadata(ListName)->addOperand(MDNode::get(
      Context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), Reason))));
}

void scc::emitGiveUps(Module &M) {
  NamedMDNode *List = M.getNamedMetadata(ListName);
  if (!List)
    return;
  std::array<uint32_t, SCC_GIVE_UP_REASONS> Counts{};
  for (const MDNode *Each : List->operands())
    ++Counts.at(mdconst::extract<ConstantInt>(Each->getOperand(0))->getZExtValue());
  List->eraseFromParent();

  SmallVector<uint32_t> Pairs;
  for (auto [Reason, Count] : enumerate(Counts))
    if (Count)
      Pairs.append({static_cast<uint32_t>(Reason), Count});
  Constant *Data = ConstantDataArray::get(M.getContext(), Pairs);
  auto *Table = new GlobalVariable(M, Data->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Data, "scc.give_ups");
  Table->setSection(SCC_GIVE_UPS_SECTION);
  Table->setAlignment(Align(alignof(scc_compiled_give_up)));
  exemptGlobal(*Table);
  appendToUsed(M, Table);
  requireRuntime(M);
}
