#include "Bases.h"

#include "Objects.h"
#include "support/Runtime.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace scc;

namespace {
struct MergeNode {
  Instruction *Merge = nullptr;
  SmallVector<MergeNode *, 2> Choices;
};
} // namespace

template <> struct llvm::GraphTraits<MergeNode *> {
  using NodeRef = MergeNode *;
  using ChildIteratorType = MergeNode **;
  static NodeRef getEntryNode(MergeNode *Node) { return Node; }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef Node) { return Node->Choices.begin(); }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Choices.end(); }
  // NOLINTEND(readability-identifier-naming)
};

Value *scc::stepBack(Value *V) {
  if (auto *Step = dyn_cast<GEPOperator>(V)) {
    // An offset from null or from a number is just an address.
    Value *From = Step->getPointerOperand();
    const bool FromNothing =
        isa<ConstantData>(From) || (isa<ConstantExpr>(From) && !isa<GEPOperator>(From));
    return isLocalStart(V) || FromNothing ? nullptr : From;
  }
  if (auto *Freeze = dyn_cast<FreezeInst>(V))
    return Freeze->getOperand(0);
  auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->isLaunderOrStripInvariantGroup() ? Call->getArgOperand(0) : nullptr;
}

void scc::dropWrapFlags(Value *Address) {
  while (auto *Step = dyn_cast<GetElementPtrInst>(Address)) {
    Step->setNoWrapFlags(GEPNoWrapFlags::none());
    Address = Step->getPointerOperand();
  }
}

iterator_range<Use *> scc::choicesOf(Instruction &Merge) {
  return {Merge.op_begin() + (isa<SelectInst>(Merge) ? 1 : 0), Merge.op_end()};
}

bool scc::isPlainVariable(const Value *V) {
  const auto *Slot = dyn_cast<AllocaInst>(V);
  return Slot && !isOurs(*Slot) && Slot->isStaticAlloca() && isAllocaPromotable(Slot) &&
         all_of(Slot->users(), [&](const User *U) {
           return !isa<LoadInst, StoreInst>(U) ||
                  cast<Instruction>(U)->getAccessType() == Slot->getAllocatedType();
         });
}

static bool isMerge(const Value *V) {
  return isa<PHINode, SelectInst>(V) && V->getType()->isPointerTy();
}

BaseFinder::BaseFinder(Function &F) {
  EliminateUnreachableBlocks(F);
  findVariables(F);
  SmallVector<Instruction *> Merges;
  for (Instruction &I : instructions(F))
    if (isMerge(&I))
      Merges.push_back(&I);
  resolve(Merges);
  updateCompanions();
}

BaseFinder::~BaseFinder() {
  for (Instruction *Merged : reverse(MergedBases))
    if (Merged->use_empty())
      Merged->eraseFromParent();
}

/// A variable needs following if it is given an offset pointer, or a value from one that does.
void BaseFinder::findVariables(Function &F) {
  DenseMap<const Value *, SmallVector<const Value *, 2>> CopiedTo;
  SmallVector<const Value *> Pending;
  for (Instruction &Slot : F.getEntryBlock()) {
    if (!isa<AllocaInst>(Slot) || cast<AllocaInst>(Slot).getAllocatedType() != Slot.getType() ||
        !isPlainVariable(&Slot))
      continue;
    for (User *U : Slot.users()) {
      Value *Stored = isa<StoreInst>(U) ? U->getOperand(0) : nullptr;
      if (Stored && (stepBack(Stored) || isMerge(Stored)))
        Pending.push_back(&Slot);
      else if (auto *Load = dyn_cast_if_present<LoadInst>(Stored))
        CopiedTo[Load->getPointerOperand()].push_back(&Slot);
    }
  }
  while (!Pending.empty())
    if (const Value *Slot = Pending.pop_back_val(); Variables.try_emplace(Slot).second)
      append_range(Pending, CopiedTo.lookup(Slot));
}

/// Remembers its answers, since a long function may be one chain of increments.
Value *BaseFinder::strip(Value *Pointer) {
  SmallVector<Value *, 4> Chain;
  while (Value *Before = stepBack(Pointer)) {
    Chain.push_back(Pointer);
    Value *Known = Stripped.lookup(Pointer);
    Pointer = Known ? Known : Before;
  }
  for (Value *Link : Chain)
    Stripped[Link] = Pointer;
  return Pointer;
}

Value *BaseFinder::lookUp(Value *Pointer) {
  Value *Origin = strip(Pointer);
  if (Value *Known = Bases.lookup(Origin))
    return Known;
  auto *Load = dyn_cast<LoadInst>(Origin);
  const auto Variable = Load ? Variables.find(Load->getPointerOperand()) : Variables.end();
  if (Variable == Variables.end())
    return Origin;
  Builder B(Load);
  if (!Variable->second) {
    Variable->second = B.createSlot(B.getPtrTy(), Load->getPointerOperand()->getName() + ".base");
    NewlyAccompanied.push_back(cast<AllocaInst>(Load->getPointerOperand()));
  }
  return Bases[Load] = B.CreateLoad(B.getPtrTy(), Variable->second, "base");
}

void BaseFinder::updateCompanions() {
  while (!NewlyAccompanied.empty()) {
    AllocaInst *Slot = NewlyAccompanied.pop_back_val();
    for (User *U : Slot->users())
      if (auto *Store = dyn_cast<StoreInst>(U))
        Builder(Store).CreateStore(lookUp(Store->getValueOperand()), Variables.lookup(Slot));
  }
}

Value *BaseFinder::baseOf(Value *Pointer) {
  Value *Base = lookUp(Pointer);
  updateCompanions();
  return Base;
}

/// Takes the cycles among \p Merges one by one, each after those that feed it.
void BaseFinder::resolve(ArrayRef<Instruction *> Merges) {
  std::vector<MergeNode> Nodes(Merges.size());
  DenseMap<Value *, MergeNode *> NodeOf;
  MergeNode Root;
  for (auto [Merge, Node] : zip(Merges, Nodes)) {
    Node.Merge = Merge;
    Root.Choices.push_back(NodeOf[Merge] = &Node);
  }
  for (MergeNode &Node : Nodes)
    for (Value *Choice : choicesOf(*Node.Merge))
      if (MergeNode *Other = NodeOf.lookup(strip(Choice)))
        Node.Choices.push_back(Other);
  for (auto Component = scc_begin(&Root); !Component.isAtEnd(); ++Component)
    if (Component->front() != &Root)
      resolveComponent(
          to_vector(map_range(*Component, [](MergeNode *Node) { return Node->Merge; })));
}

void BaseFinder::resolveComponent(ArrayRef<Instruction *> Component) {
  const SmallPtrSet<Value *, 8> Members(Component.begin(), Component.end());
  SmallPtrSet<Value *, 4> Sources;
  SmallVector<Instruction *> Entrances;
  SmallVector<Instruction *> Inner;
  bool IsCycle = false;
  for (Instruction *Merge : Component) {
    bool IsEntrance = false;
    for (Value *Choice : choicesOf(*Merge)) {
      const bool IsMember = Members.contains(strip(Choice));
      if (!IsMember)
        Sources.insert(lookUp(Choice));
      IsCycle |= IsMember;
      IsEntrance |= !IsMember;
    }
    (IsEntrance ? Entrances : Inner).push_back(Merge);
  }

  if (Sources.size() == 1) {
    for (Instruction *Merge : Component)
      Bases[Merge] = *Sources.begin();
  } else if (!IsCycle) {
    Value *Merged = mergeBases(*Component.front());
    Bases[Component.front()] = Merged;
  } else {
    Forgetful.insert(Entrances.begin(), Entrances.end());
    resolve(Inner);
  }
}

Value *BaseFinder::mergeBases(Instruction &Merge) {
  if (all_of(choicesOf(Merge), [&](Value *Choice) { return lookUp(Choice) == Choice; }))
    return &Merge;
  Instruction *Merged = makeOurs(Merge.clone());
  for (Use &Choice : choicesOf(*Merged))
    Choice.set(lookUp(Choice));
  Merged->insertBefore(Merge.getIterator());
  Merged->setName(Merge.getName() + ".base");
  return MergedBases.emplace_back(Merged);
}
