#include "LoopLimits.h"

#include "analysis/Bases.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace scc;

using Limits = SmallSetVector<Value *, 4>;

static void addConstant(const ConstantInt &Number, bool IsLastIndex, Limits &Found) {
  if (Number.getValue().sgt(1))
    Found.insert(ConstantInt::get(Number.getType(), Number.getValue() + IsLastIndex));
}

/// A variable that holds the limit, or that counts down from it or from the last index.
static void addInitialValues(Value *Compared, Limits &Found) {
  while (isa<CastInst, BinaryOperator>(Compared))
    Compared = cast<Instruction>(Compared)->getOperand(0);
  Value *Variable = getLoadStorePointerOperand(Compared);
  if (!Variable || !isPlainVariable(Variable))
    return;
  for (User *U : Variable->users())
    if (const auto *Number = isa<StoreInst>(U) ? dyn_cast<ConstantInt>(U->getOperand(0)) : nullptr)
      for (const bool IsLastIndex : {false, true})
        addConstant(*Number, IsLastIndex, Found);
}

SmallVector<Value *, 2> LoopLimits::around(const Instruction &I, bool OnlyConstants) {
  if (!Loops) {
    Dominators.recalculate(F);
    Loops.emplace(Dominators);
  }
  Limits Found;
  for (const Loop *L = Loops->getLoopFor(I.getParent()); L; L = L->getParentLoop()) {
    // A loop with another way out goes by its data, and its limit is only a guard.
    const BasicBlock *Exiting = L->getExitingBlock();
    const auto *Branch = Exiting ? dyn_cast<BranchInst>(Exiting->getTerminator()) : nullptr;
    const auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    if (!Test)
      continue;
    for (Value *Compared : Test->operands()) {
      if (const auto *Number = dyn_cast<ConstantInt>(Compared)) {
        addConstant(*Number, Test->isRelational() && Test->isTrueWhenEqual(), Found);
        continue;
      }
      addInitialValues(Compared, Found);
      if (!OnlyConstants && Dominators.dominates(Compared, &I))
        Found.insert(Compared);
    }
  }
  return {Found.begin(), Found.end()};
}

bool scc::countsTripsLeft(const Value &Limit) {
  using namespace PatternMatch;
  return !isa<Constant>(Limit) &&
         any_of(Limit.users(), [](const User *U) { return match(U, m_ICmp(m_Value(), m_Zero())); });
}
