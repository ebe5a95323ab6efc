#include "RareCalls.h"

#include "support/ColdPath.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace scc;
using namespace scc::unwritten;

bool unwritten::seesSameMemory(const Instruction &Earlier, const Instruction &Later) {
  constexpr unsigned Farthest = 32;
  const Instruction *I = Earlier.getNextNode();
  for (unsigned Steps = 0; I && I != &Later && Steps < Farthest; I = I->getNextNode(), ++Steps)
    if (I->mayWriteToMemory() && !isOurs(*I))
      return false;
  return I == &Later;
}

void RareCalls::add(Value *Condition, ArrayRef<CallInst *> Calls) {
  Groups.try_emplace(Calls.back(), Condition, to_vector<2>(Calls));
}

void RareCalls::addIfUnwritten(Value *Source, CallInst *Call) {
  add(Builder(Call).CreateIsNotNull(Source), Call);
}

/// Most values are loaded and then used once. One comparison and one detour do for both.
void RareCalls::mergeWithProducer(Group &Consumer) {
  auto *Test = dyn_cast<ICmpInst>(Consumer.Condition);
  const auto Producer = Test ? Groups.find(Test->getOperand(0)) : Groups.end();
  if (Producer == Groups.end() || Producer->second.Calls.size() != 1 || Consumer.Calls.size() != 1)
    return;
  CallInst *Query = Producer->second.Calls.front();
  if (!Query->hasNUses(2) || !is_contained(Consumer.Calls.front()->args(), Query) ||
      !seesSameMemory(*Query, *Consumer.Calls.front()))
    return;
  Query->moveBefore(Consumer.Calls.front()->getIterator());
  Consumer = {std::exchange(Producer->second.Condition, nullptr), {Query, Consumer.Calls.front()}};
  Test->eraseFromParent();
}

void RareCalls::moveOutOfLine(Function &F) {
  SmallVector<Group *> InOrder;
  for (Instruction &I : instructions(F))
    if (const auto Found = Groups.find(&I); Found != Groups.end())
      InOrder.push_back(&Found->second);
  for (Group *Each : InOrder)
    mergeWithProducer(*Each);

  // Splitting backwards moves each instruction once.
  for (auto &[Condition, Calls] : make_pointee_range(reverse(InOrder))) {
    if (!Condition)
      continue;
    BasicBlock *Detour = nullptr;
    {
      ColdPath Path(Calls.back()->getNextNode());
      Path.enterIf(Condition);
      Detour = Path.cold().GetInsertBlock();
      for (CallInst *Call : Calls)
        Call->moveBefore(Path.cold().GetInsertPoint());
    }
    BasicBlock *Rest = Detour->getSingleSuccessor();
    for (CallInst *Call : Calls) {
      if (!Call->isUsedOutsideOfBlock(Detour))
        continue;
      PHINode *Result = Builder(&Rest->front()).CreatePHI(Call->getType(), 2);
      Call->replaceUsesOutsideBlock(Result, Detour);
      for (BasicBlock *From : predecessors(Rest))
        Result->addIncoming(
            From == Detour ? cast<Value>(Call) : Constant::getNullValue(Call->getType()), From);
    }
  }
}
