#include "Rebases.h"

#include "analysis/Bases.h"
#include "support/LlvmVersions.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace scc;

static bool copiesOrScales(const Instruction &I) {
  if (isa<LoadInst>(I))
    return isa<AllocaInst>(I.getOperand(0));
  if (!isa<BinaryOperator>(I) || !isa<ConstantInt>(I.getOperand(1)))
    return isa<FreezeInst>(I);
  return is_contained({Instruction::Mul, Instruction::Shl, Instruction::AShr, Instruction::SDiv},
                      I.getOpcode()) ||
         (isa<PossiblyExactOperator>(I) && I.isExact());
}

/// The integers that reach an offset whole: scaled, added to or copied, but not cut short.
static DenseSet<Value *> findOffsets(Function &F) {
  DenseSet<Value *> Offsets;
  SmallVector<Value *> Pending;
  auto Reach = [&](Value *V) {
    if (isa<Instruction>(V) && Offsets.insert(V).second)
      Pending.push_back(V);
  };
  for (Instruction &I : instructions(F))
    if (auto *Step = dyn_cast<GetElementPtrInst>(&I); Step && !isOurs(I))
      for_each(Step->indices(), Reach);

  while (!Pending.empty()) {
    auto *I = cast<Instruction>(Pending.pop_back_val());
    if (isa<AllocaInst>(I)) {
      for (User *U : I->users())
        if (isa<StoreInst>(U) && isPlainVariable(I))
          Reach(U->getOperand(0));
    } else if (!I->getType()->isIntegerTy(64)) {
      continue;
    } else if (isa<PHINode, SelectInst>(I)) {
      for_each(choicesOf(*I), Reach);
    } else if (is_contained({Instruction::Add, Instruction::Sub}, I->getOpcode())) {
      for_each(I->operands(), Reach);
    } else if (copiesOrScales(*I)) {
      Reach(I->getOperand(0));
    }
  }
  return Offsets;
}

/// The pointer in \p Integer, which the optimiser may have added something to.
static Value *pointerIn(Value *Integer) {
  Value *Pointer = nullptr;
  const auto Address = m_PtrToIntOrAddr(m_Value(Pointer));
  if (!match(Integer, Address) && !match(Integer, m_c_Add(Address, m_Value())))
    return nullptr;
  return Pointer->getType() == PointerType::getUnqual(Integer->getContext()) ? Pointer : nullptr;
}

SmallVector<Rebase> scc::findRebases(Function &F, BaseFinder &Bases) {
  const DenseSet<Value *> Offsets = findOffsets(F);
  SmallVector<Rebase> Found;
  for (Instruction &I : instructions(F)) {
    if (I.getOpcode() != Instruction::Sub || !Offsets.contains(&I))
      continue;
    Value *To = pointerIn(I.getOperand(0));
    Value *From = pointerIn(I.getOperand(1));
    if (To && From && Bases.baseOf(To) != Bases.baseOf(From))
      Found.push_back({&I, To, From});
  }
  return Found;
}
