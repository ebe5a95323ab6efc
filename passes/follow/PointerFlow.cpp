#include "PointerFlow.h"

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

/// A coroutine's parts are not yet cloned.
static bool followsPointers(const Function &F) { return isChecked(F) && !F.isPresplitCoroutine(); }

static bool mayFollow(const Argument &Parameter) {
  return Parameter.getType() == PointerType::getUnqual(Parameter.getContext()) &&
         !Parameter.hasPointeeInMemoryValueAttr() && !Parameter.hasSwiftErrorAttr();
}

static bool isPlainPointer(const Argument &Parameter) {
  return mayFollow(Parameter) && !Parameter.getDereferenceableBytes();
}

static bool returnsPlainPointer(const Function &F) {
  return F.getReturnType() == PointerType::getUnqual(F.getContext()) &&
         !F.getAttributes().getRetDereferenceableBytes();
}

void PointerFlow::addCall(CallBase &Call, const FlowRules &Rules) {
  Function *Callee = Call.getCalledFunction();
  const bool IsDeclared = Callee && Callee->isDeclarationForLinker();
  const bool IsInLibrary = IsDeclared && (isa<AnyMemIntrinsic>(Call) || libc::findMatch(Call));
  const bool IsElsewhere = IsDeclared && !IsInLibrary && Rules.IsShared && Rules.IsShared(*Callee);
  const bool IsHere = Callee && followsPointers(*Callee);
  for (const Use &Argument : Call.args()) {
    const unsigned Index = Argument.getOperandNo();
    if (!Argument->getType()->isPointerTy())
      continue;
    const auto *Parameter = Callee && Index < Callee->arg_size() ? Callee->getArg(Index) : nullptr;
    if (IsInLibrary || Call.isByValArgument(Index)) {
      Sinks.push_back(nodeOf(Argument));
    } else if (IsElsewhere && Parameter && isPlainPointer(*Parameter)) {
      Sinks.push_back(nodeOf(Argument));
      ArgumentsToOtherFiles.insert(&Argument);
    } else if (IsHere && Parameter && mayFollow(*Parameter)) {
      addStep(nodeOf(Argument), nodeOf(Parameter));
    }
  }
  if (!Rules.FollowsResults || Call.getType() != PointerType::getUnqual(Call.getContext()))
    return;
  if (IsElsewhere && returnsPlainPointer(*Callee) && !Call.returnDoesNotAlias())
    Sources.push_back(nodeOf(&Call));
  else if (IsHere)
    addStep(contentsOf(Callee), nodeOf(&Call));
  else
    return;
  Followed.insert(&Call);
}

bool PointerFlow::wantsNote(const CallBase &Call, unsigned Index) const {
  const Function *Callee = Call.getCalledFunction();
  return ArgumentsToOtherFiles.contains(&Call.getArgOperandUse(Index)) ||
         (Callee && Index < Callee->arg_size() && carries(Callee->getArg(Index)));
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
    if (I.getOperand(0)->getType() == PointerType::getUnqual(I.getContext()))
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
    if (!Rules.IsShared || !Rules.IsShared(F) || !followsPointers(F))
      continue;
    if (returnsPlainPointer(F))
      Sinks.push_back(contentsOf(&F));
    for (const Argument &Parameter : make_filter_range(F.args(), isPlainPointer))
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
