// The checks of standard containers. The front-end plugin has marked the methods that give an element or
// an iterator, and says how to read the size. That is done at the call, and judged where the element is used.
#include "CheckIndexes.h"
#include "Formulas.h"
#include "IndexChecks.h"
#include "Members.h"
#include "analysis/Objects.h"
#include "support/ColdPath.h"
#include "support/GiveUps.h"
#include "support/Options.h"
#include "support/SignatureRewriter.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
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

/// "operator*" and so on. Empty unless \p Call is of the standard library.
static std::string libraryName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const std::string Symbol = Callee && isInStandardLibrary(*Callee) ? Callee->getName().str() : "";
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return "";
  const std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return Name.get();
}

static bool storesResultOf(const CallBase &Call, const User *U) {
  const auto *Store = dyn_cast<StoreInst>(U);
  const auto *Part = Store ? dyn_cast<ExtractValueInst>(Store->getValueOperand()) : nullptr;
  return Store && (Part ? Part->getAggregateOperand() : Store->getValueOperand()) == &Call;
}

/// The variable or temporary that receives the iterator which \p Call returns, if that is a class.
static AllocaInst *iteratorFrom(CallBase &Call) {
  Value *Place = Call.hasStructRetAttr() ? Call.getArgOperand(0) : nullptr;
  for (User *U : Call.users()) {
    User *Store = isa<ExtractValueInst>(U) && U->hasOneUser() ? U->user_back() : U;
    if (storesResultOf(Call, Store))
      Place = Store->getOperand(1);
  }
  auto *Iterator = Place ? dyn_cast<AllocaInst>(getUnderlyingObject(Place)) : nullptr;
  return Iterator && Iterator->getAllocatedType()->isStructTy() ? Iterator : nullptr;
}

/// The calls of `*` and `->` on that iterator. None, unless it stays as it was returned.
static SmallVector<CallBase *, 2> findDereferences(CallBase &Source) {
  SmallVector<CallBase *, 2> Found;
  SmallVector<Value *> Pending;
  if (AllocaInst *Iterator = iteratorFrom(Source))
    Pending.push_back(Iterator);
  while (!Pending.empty()) {
    for (const Use &U : Pending.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(I)) {
        Pending.push_back(I);
        continue;
      }
      if (I == &Source || isa<LoadInst>(I) || I->isLifetimeStartOrEnd() ||
          storesResultOf(Source, I) || (isa<MemCpyInst>(I) && U.getOperandNo() == 1))
        continue;
      const std::string Name = isa<CallBase>(I) ? libraryName(cast<CallBase>(*I)) : "";
      if (Name == "operator*" || Name == "operator->")
        Found.push_back(cast<CallBase>(I));
      else if (!is_contained({"operator==", "operator!=", "operator<", "operator-"}, Name))
        return {};
    }
  }
  return Found;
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
  bool MayHaveGrown = false;
};

/// One call of an accessor, and what becomes of its result.
struct ContainerCheck {
  CallBase *Call;
  Accessor Facts;
  Constant *Element;
  SmallVector<PlannedUse, 2> Uses = {};

  Value *index(Builder &B, Value *Count) const;
  void operator()() const;
};

} // namespace

Value *ContainerCheck::index(Builder &B, Value *Count) const {
  switch (Facts.Gives) {
  case Accessor::Indexed:
    return B.CreateZExtOrTrunc(Call->getArgOperand(Call->arg_size() - 1), B.getInt64Ty());
  case Accessor::Last:
    return B.createSum(Count, -1);
  case Accessor::End:
    return Count;
  default:
    return B.getInt64(0);
  }
}

void ContainerCheck::operator()() const {
  // After the call, so that its own loads are checked first if the container is dead.
  Builder B(Uses.front().At == Call ? Call : &*insertionPointAfter(*Call));
  B.SetCurrentDebugLocation(Call->getDebugLoc());
  Value *Count = evaluateFormula(B, Facts.Count, objectOf(*Call));
  const IndexCheck AtCall{evaluateFormula(B, Facts.Start, objectOf(*Call)), index(B, Count), Count,
                          Element, Facts.Traits & Accessor::HasTerminator ? 1U : 0U};
  for (const PlannedUse &Use : Uses) {
    if (!Use.MayHaveGrown && !Use.Length) {
      Builder Here(Use.At);
      AtCall.emit(Here, Use.Use);
      continue;
    }
    ColdPath Path(Use.At);
    Path.enterIf(Path.hot().CreateNot(AtCall.fits(Path.hot())));
    if (Use.Length)
      Path.leaveIf(Path.cold().CreateIsNull(Use.Length));
    // As in `p = &v[v.size()]; v.push_back(0); *p = 1`.
    IndexCheck Now = AtCall;
    if (Use.MayHaveGrown)
      Now.Count = evaluateFormula(Path.cold(), Facts.Count, objectOf(*Call));
    Now.emit(Path.cold(), Use.Use);
  }
}

static void findUses(ContainerCheck &Check, ElementUses &Uses, const DominatorTree &Dominators) {
  const Accessor &Facts = Check.Facts;
  const bool GivesIterator = Facts.Gives == Accessor::Begin || Facts.Gives == Accessor::End;
  SmallVector<CallBase *, 2> Elements;
  if (GivesIterator)
    Elements = findDereferences(*Check.Call);
  // An iterator may also be a plain pointer.
  if (!GivesIterator || !(Facts.Traits & Accessor::IsPacked))
    Elements.push_back(Check.Call);
  for (CallBase *Element : Elements) {
    if (Element != Check.Call && !Dominators.dominates(Check.Call, Element))
      continue;
    SmallVector<ElementUse, 2> Found{{Element, SCC_READ}};
    if (!(Facts.Traits & Accessor::IsPacked))
      Found = Uses.ofReference(
          *Element, {Facts.ElementSize, (Facts.Traits & Accessor::HoldsClasses) != 0}, Dominators);
    for (const ElementUse &Each : Found)
      Check.Uses.push_back(
          {Each, Facts.Traits & Accessor::CanGrow && mayGrowBetween(*Check.Call, *Each.At)});
  }
}

void scc::planContainerChecks(Function &F, ElementUses &Uses, PlannedChecks &Planned) {
  std::optional<DominatorTree> Dominators;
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
    if (!Dominators)
      Dominators.emplace(F);
    findUses(Check, Uses, *Dominators);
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
