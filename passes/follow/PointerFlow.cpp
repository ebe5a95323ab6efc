#include "PointerFlow.h"

#include "Variants.h"
#include "analysis/Bases.h"
#include "libcalls/LibcTable.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

void PointerFlow::addStep(Node From, Node To) {
  if (isa<ConstantData>(From.getPointer()))
    return;
  Forwards[From].push_back(To);
  Backwards[To].push_back(From);
}

void PointerFlow::addCall(CallBase &Call, const FlowRules &Rules) {
  Function *Callee = Call.getCalledFunction();
  const bool IsInLibrary = Callee && Callee->isDeclarationForLinker() &&
                           (isa<AnyMemIntrinsic>(Call) || libc::findMatch(Call));
  const bool IsElsewhere =
      Rules.CrossesModules && Callee && !IsInLibrary && mayHaveExportedVariant(*Callee);
  const bool IsHere = Callee && mayHaveVariant(*Callee) && !Call.isMustTailCall();
  for (const Use &Argument : Call.args()) {
    const unsigned Index = Argument.getOperandNo();
    if (!Argument->getType()->isPointerTy())
      continue;
    if (IsInLibrary || IsElsewhere || Call.isByValArgument(Index))
      Sinks.push_back(nodeOf(Argument));
    else if (IsHere && mayFollow(*Callee->getArg(Index)))
      addStep(nodeOf(Argument), nodeOf(Callee->getArg(Index)));
  }
  if (!Rules.FollowsResults || !Call.getType()->isPointerTy())
    return;
  if (IsElsewhere && !Call.returnDoesNotAlias())
    Sources.push_back(nodeOf(&Call));
  else if (IsHere)
    addStep(contentsOf(Callee), nodeOf(&Call));
}

void PointerFlow::addInstruction(Instruction &I, const FlowRules &Rules) {
  if (Rules.IsSource(I))
    Sources.push_back(nodeOf(&I));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Sinks.push_back(nodeOf(I.getOperand(0)));

  if (Value *Address = getLoadStorePointerOperand(&I)) {
    Sinks.push_back(nodeOf(Address));
    const Value *Variable =
        getLoadStoreType(&I)->isPointerTy() ? Rules.VariableAt(Address) : nullptr;
    if (Variable && isa<LoadInst>(I))
      addStep(contentsOf(Variable), nodeOf(&I));
    else if (Variable)
      addStep(nodeOf(I.getOperand(0)), contentsOf(Variable));
  } else if (isa<ReturnInst>(I) && I.getNumOperands() && Rules.FollowsResults) {
    if (I.getOperand(0)->getType()->isPointerTy())
      addStep(nodeOf(I.getOperand(0)), contentsOf(I.getFunction()));
  } else if (const Value *Before = I.getType()->isPointerTy() ? stepBack(&I) : nullptr) {
    addStep(nodeOf(Before), nodeOf(&I));
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    addCall(*Call, Rules);
  } else if (isa<PHINode, SelectInst>(I) && I.getType()->isPointerTy()) {
    for (const Value *Choice : choicesOf(I))
      addStep(nodeOf(Choice), nodeOf(&I));
  }
}

PointerFlow::PointerFlow(Module &M, const FlowRules &Rules) {
  for (Function &F : make_filter_range(M, willBeChecked)) {
    for (Instruction &I : instructions(F))
      addInstruction(I, Rules);
    if (!Rules.CrossesModules || !mayExportVariant(F))
      continue;
    Sinks.push_back(contentsOf(&F));
    for (const Argument &Parameter : make_filter_range(F.args(), mayFollow))
      Sources.push_back(nodeOf(&Parameter));
  }

  DenseSet<Node> LeadToAccess;
  while (!Sinks.empty())
    if (const Node Next = Sinks.pop_back_val(); LeadToAccess.insert(Next).second)
      append_range(Sinks, Backwards.lookup(Next));
  while (!Sources.empty())
    if (const Node Next = Sources.pop_back_val();
        LeadToAccess.contains(Next) && Carriers.insert(Next).second)
      append_range(Sources, Forwards.lookup(Next));
}
