// The checks of standard containers. The front-end plugin has marked the methods that give an element or
// an iterator, and says how to read the size. That is done at the call, and judged where the element is used.
#include "CheckIndexes.h"
#include "Formulas.h"
#include "IndexChecks.h"
#include "Iterators.h"
#include "Members.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/GiveUps.h"
#include "support/Options.h"
#include "support/SignatureRewriter.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using annotation::Accessor;

static Attribute accessorCalledBy(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getFnAttribute(annotation::AccessorAttribute) : Attribute();
}

static Value *objectOf(const CallBase &Call) { return Call.getArgOperand(Call.hasStructRetAttr()); }

/// Whether two addresses are spelled alike, from the same start or the same reference.
static bool isSameObject(const Value *A, const Value *B, const DataLayout &Layout) {
  APInt IntoA(64, 0);
  APInt IntoB(64, 0);
  A = A->stripAndAccumulateInBoundsConstantOffsets(Layout, IntoA);
  B = B->stripAndAccumulateInBoundsConstantOffsets(Layout, IntoB);
  const Value *Variable = isa<LoadInst>(A) ? getLoadStorePointerOperand(A) : nullptr;
  return IntoA == IntoB &&
         (A == B || (Variable && Variable == getLoadStorePointerOperand(B) && isSetOnce(Variable)));
}

/// Whether \p Call may take elements off the end of a container. A look at the symbol is enough, and quick.
static bool mayShrink(const CallBase &Call) {
  constexpr std::array<StringLiteral, 5> Methods{"8pop_back", "5clear", "6resize", "5erase",
                                                 "5reset"};
  const Function *Callee = Call.getCalledFunction();
  return Callee && isInStandardLibrary(*Callee) &&
         Call.arg_size() > unsigned{Call.hasStructRetAttr()} &&
         any_of(Methods, [&](StringRef Name) { return Callee->getName().contains(Name); });
}

/// Whether the container may have grown between \p From and \p To, which it dominates.
static bool mayGrowBetween(const Instruction &From, const Instruction &To) {
  SmallPtrSet<const BasicBlock *, 8> Seen;
  SmallVector<const Instruction *> Pending{&To};
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    if (I == &From)
      continue;
    if (I != &To && isa<CallBase>(I) && !I->isLifetimeStartOrEnd() && !memberAt(*I) &&
        !accessorCalledBy(*I).isValid())
      return true;
    if (I->getPrevNode())
      Pending.push_back(I->getPrevNode());
    else
      for (const BasicBlock *Before : predecessors(I->getParent()))
        if (Seen.insert(Before).second)
          Pending.push_back(Before->getTerminator());
  }
  return false;
}

namespace {

struct PlannedUse : ElementUse {
  /// The last call to tell the size by: the accessor's, or one that has shrunk the container since.
  CallBase *SizedBy;
  bool MayHaveGrown;
};

/// One call of an accessor, and what becomes of its result.
struct ContainerCheck {
  CallBase *Call;
  Accessor Facts;
  Constant *Element;
  /// Where a search is given the result of end().
  llvm::Use *EndOfSearch = nullptr;
  SmallVector<PlannedUse, 2> Uses = {};

  /// The call whose result is used.
  CallBase *source() const { return EndOfSearch ? cast<CallBase>(EndOfSearch->getUser()) : Call; }
  Value *index(Builder &B, Value *Count) const;
  IndexCheck measure(Instruction *Place, bool MayBeDead) const;
  IndexCheck measureAgain(Builder &B, IndexCheck Before) const;
  void operator()() const;
};

class ContainerPlanner {
public:
  ContainerPlanner(Function &F, ElementUses &Uses);
  void findUses(ContainerCheck &Check) const;

private:
  CallBase *lastShrinkBefore(const Instruction &Use, const ContainerCheck &Check) const;

  ElementUses &Uses;
  DominatorTree Dominators;
  SmallVector<CallBase *> Shrinks;
};

} // namespace

Value *ContainerCheck::index(Builder &B, Value *Count) const {
  switch (Facts.Gives) {
  case Accessor::Indexed:
    return B.CreateZExtOrTrunc(Call->getArgOperand(Call->arg_size() - 1), B.getInt64Ty());
  case Accessor::Last:
    return B.createSum(Count, -1);
  case Accessor::End:
    return EndOfSearch
               ? B.CreateSelect(B.CreateICmpEQ(source(), *EndOfSearch), Count, B.getInt64(0))
               : Count;
  default:
    return B.getInt64(0);
  }
}

IndexCheck ContainerCheck::measure(Instruction *Place, bool MayBeDead) const {
  Builder B(Place);
  B.SetCurrentDebugLocation(Call->getDebugLoc());
  Value *Count = evaluateFormula(B, Facts.Count, objectOf(*Call), MayBeDead);
  return {evaluateFormula(B, Facts.Start, objectOf(*Call)), index(B, Count), Count, Element,
          Facts.Traits & Accessor::HasTerminator ? 1U : 0U};
}

/// If the elements have moved, or gone to another container, this one's size says nothing of them.
IndexCheck ContainerCheck::measureAgain(Builder &B, IndexCheck Before) const {
  Value *HaveStayed =
      B.CreateICmpEQ(evaluateFormula(B, Facts.Start, objectOf(*Call)), Before.Start);
  Before.Count = B.CreateSelect(HaveStayed, evaluateFormula(B, Facts.Count, objectOf(*Call)),
                                B.getInt64(INT64_MAX));
  return Before;
}

void ContainerCheck::operator()() const {
  // Most accessors only add. Then their own loads are checked first, and show a container that is dead.
  auto MustPrecede = [&](const PlannedUse &Use) {
    return Facts.Traits & Accessor::ReadsOnTheWay && !Use.Length &&
           (Use.At == Call || followsAtOnce(*Call, *Use.At));
  };
  if (const auto *Certain = find_if(Uses, MustPrecede); Certain != Uses.end()) {
    const IndexCheck Before = measure(Call, /*MayBeDead=*/true);
    Builder B(Call);
    return Before.emit(B, Certain->Use);
  }
  const IndexCheck AtCall = measure(&*insertionPointAfter(*source()), /*MayBeDead=*/false);
  for (const PlannedUse &Use : Uses) {
    IndexCheck Known = AtCall;
    if (Use.SizedBy != source()) {
      Builder AfterShrink(&*insertionPointAfter(*Use.SizedBy));
      Known = measureAgain(AfterShrink, AtCall);
    }
    if (!Use.MayHaveGrown && !Use.Length) {
      Builder Here(Use.At);
      Known.emit(Here, Use.Use);
      continue;
    }
    ColdPath Path(Use.At);
    Path.enterIf(Path.hot().CreateNot(Known.fits(Path.hot())));
    if (Use.Length)
      Path.leaveIf(Path.cold().CreateIsNull(Use.Length));
    // As in `p = &v[v.size()]; v.push_back(0); *p = 1`.
    (Use.MayHaveGrown ? measureAgain(Path.cold(), Known) : Known).emit(Path.cold(), Use.Use);
  }
}

ContainerPlanner::ContainerPlanner(Function &F, ElementUses &Uses) : Uses(Uses), Dominators(F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && mayShrink(*Call))
      Shrinks.push_back(Call);
}

/// As in `auto &top = v.back(); v.pop_back(); return top`. A deque numbers its elements anew as it shrinks.
CallBase *ContainerPlanner::lastShrinkBefore(const Instruction &Use,
                                             const ContainerCheck &Check) const {
  CallBase *Last = Check.source();
  if (Check.Facts.Traits & Accessor::CanGrow && !(Check.Facts.Traits & Accessor::ReadsOnTheWay) &&
      !followsAtOnce(*Last, Use))
    for (CallBase *Each : Shrinks)
      if (Dominators.dominates(Last, Each) && Dominators.dominates(Each, &Use) &&
          isSameObject(objectOf(*Each), objectOf(*Check.Call), Use.getDataLayout()))
        Last = Each;
  return Last;
}

void ContainerPlanner::findUses(ContainerCheck &Check) const {
  const Accessor &Facts = Check.Facts;
  const bool GivesIterator = Facts.Gives == Accessor::Begin || Facts.Gives == Accessor::End;
  SmallVector<CallBase *, 2> Elements;
  if (GivesIterator)
    Elements = findDereferences(*Check.source());
  // An iterator may also be a plain pointer.
  if (!GivesIterator || !(Facts.Traits & Accessor::IsPacked))
    Elements.push_back(Check.source());
  SmallMapVector<CallBase *, SmallVector<ElementUse, 2>, 2> BySize;
  for (CallBase *Element : Elements) {
    if (Element != Check.source() && !Dominators.dominates(Check.source(), Element))
      continue;
    SmallVector<ElementUse, 2> Found{{Element, SCC_READ}};
    if (!(Facts.Traits & Accessor::IsPacked))
      Found = Uses.ofReference(
          *Element, {Facts.ElementSize, (Facts.Traits & Accessor::HoldsClasses) != 0}, Dominators);
    for (const ElementUse &Each : Found)
      BySize[lastShrinkBefore(*Each.At, Check)].push_back(Each);
  }
  for (const auto &[SizedBy, Found] : BySize)
    for (const ElementUse &Each : keepFirst(Found, Dominators))
      Check.Uses.push_back(
          {Each, SizedBy, Facts.Traits & Accessor::CanGrow && mayGrowBetween(*SizedBy, *Each.At)});
}

void scc::planContainerChecks(Function &F, ElementUses &Uses, PlannedChecks &Planned) {
  std::optional<ContainerPlanner> Planner;
  for (Instruction &I : instructions(F)) {
    const Attribute Text = accessorCalledBy(I);
    if (!Text.isValid())
      continue;
    ContainerCheck Check{cast<CallBase>(&I), Accessor::parse(Text.getValueAsString()), nullptr};
    const Accessor &Facts = Check.Facts;
    Value *Object = objectOf(*Check.Call);
    const std::optional<annotation::Member> Member =
        options::Fields && Facts.Traits & Accessor::IsArray ? memberAt(*Object) : std::nullopt;
    // That is the member's own address, whose bound check-fields follows.
    if (Member && (Facts.Gives == Accessor::Data || Facts.Gives == Accessor::Begin) &&
        I.getType()->isPointerTy()) {
      Planned.emplace_back([Result = &I, Object] { Result->replaceAllUsesWith(Object); });
      continue;
    }
    if (Facts.Gives == Accessor::Data || (options::NoContainers && !Member))
      continue;
    if (Facts.Gives == Accessor::End)
      Check.EndOfSearch = findSearchEndedBy(*Check.Call);
    if (!Planner)
      Planner.emplace(F, Uses);
    Planner->findUses(Check);
    if (Check.Uses.empty())
      continue;
    if (Facts.Count.empty()) {
      giveUp(F, SCC_GIVE_UP_UNKNOWN_CONTAINER);
      continue;
    }
    Check.Element = createBound(*F.getParent(), Facts.ElementSize,
                                Member ? SCC_BOUND_FIELD : SCC_BOUND_CONTAINER,
                                Member ? Member->Name : Facts.Type);
    Planned.emplace_back(std::move(Check));
  }
}
