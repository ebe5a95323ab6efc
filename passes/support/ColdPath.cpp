#include "ColdPath.h"

#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace scc;

void scc::splitBefore(Instruction *Place) {
  BasicBlock *Block = Place->getParent();
  if (Place->getPrevNode() || !Block->getSinglePredecessor() ||
      !Block->getSinglePredecessor()->getSingleSuccessor() ||
      !isa<BranchInst>(Block->getSinglePredecessor()->getTerminator()))
    Block->splitBasicBlock(Place);
}

static BasicBlock *blockBefore(Instruction *Place) {
  splitBefore(Place);
  return Place->getParent()->getSinglePredecessor();
}

ColdPath::ColdPath(Instruction *Place)
    : Head(blockBefore(Place)), Rest(Place->getParent()), Detour(addBlock()),
      Hot(Head->getTerminator()), Cold(Detour->getTerminator()) {
  Hot.SetCurrentDebugLocation(Place->getDebugLoc());
  Cold.SetCurrentDebugLocation(Place->getDebugLoc());
}

/// Removes the block that waited for another condition.
ColdPath::~ColdPath() {
  BasicBlock *Last = Hot.GetInsertBlock();
  if (Last != Head && Last->size() == 1) {
    Last->getSinglePredecessor()->getTerminator()->replaceSuccessorWith(Last, Rest);
    Last->eraseFromParent();
  }
}

/// Returns a block, out of the way at the function's end, that goes on to the rest.
BasicBlock *ColdPath::addBlock() {
  BasicBlock *Block = BasicBlock::Create(Head->getContext(), "", Head->getParent());
  BranchInst::Create(Rest, Block);
  return Block;
}

static void branchUnlikely(Builder &B, Value *Condition, BasicBlock *Unlikely, BasicBlock *Likely) {
  Instruction *Old = B.GetInsertBlock()->getTerminator();
  B.CreateCondBr(Condition, Unlikely, Likely,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  Old->eraseFromParent();
}

void ColdPath::branch(Value *Condition, BasicBlock *Unlikely) {
  // The next condition, if any, is built in a block of its own.
  BasicBlock *Next = BasicBlock::Create(Head->getContext(), "", Head->getParent(), Rest);
  const DebugLoc Location = Hot.getCurrentDebugLocation();
  branchUnlikely(Hot, Condition, Unlikely, Next);
  Hot.SetInsertPoint(BranchInst::Create(Rest, Next));
  Hot.SetCurrentDebugLocation(Location);
}

void ColdPath::enterIf(Value *Condition) { branch(Condition, Detour); }

void ColdPath::enterIfBoth(Value *First, function_ref<Value *(Builder &)> Second) {
  BasicBlock *Test = addBlock();
  Builder B(Test->getTerminator());
  B.SetCurrentDebugLocation(Hot.getCurrentDebugLocation());
  branchUnlikely(B, Second(B), Detour, Rest);
  branch(First, Test);
}

void ColdPath::leaveIf(Value *Condition) {
  BasicBlock *Further = addBlock();
  const DebugLoc Location = Cold.getCurrentDebugLocation();
  branchUnlikely(Cold, Cold.CreateNot(Condition), Further, Rest);
  Cold.SetInsertPoint(Further->getTerminator());
  Cold.SetCurrentDebugLocation(Location);
}

void ColdPath::leaveIfBoth(Value *First, function_ref<Value *(Builder &)> Second) {
  BasicBlock *Test = addBlock();
  BasicBlock *Further = addBlock();
  const DebugLoc Location = Cold.getCurrentDebugLocation();
  branchUnlikely(Cold, Cold.CreateNot(First), Further, Test);
  Cold.SetInsertPoint(Test->getTerminator());
  Cold.SetCurrentDebugLocation(Location);
  branchUnlikely(Cold, Cold.CreateNot(Second(Cold)), Further, Rest);
  Cold.SetInsertPoint(Further->getTerminator());
  Cold.SetCurrentDebugLocation(Location);
}
