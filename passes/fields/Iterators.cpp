#include "Iterators.h"

#include "ElementUses.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace scc;

/// Whether \p U stores \p Whole, or a part of it.
static bool stores(const User *U, const Value &Whole) {
  const auto *Store = dyn_cast<StoreInst>(U);
  const auto *Part = Store ? dyn_cast<ExtractValueInst>(Store->getValueOperand()) : nullptr;
  return Store && (Part ? Part->getAggregateOperand() : Store->getValueOperand()) == &Whole;
}

/// Adds the dereferences of the variable or temporary at \p Place, unless anything but \p Writer may change it.
static void follow(Value *Place, const Instruction &Writer, SmallVectorImpl<CallBase *> &Found) {
  auto *Iterator = Place ? dyn_cast<AllocaInst>(getUnderlyingObject(Place)) : nullptr;
  if (!Iterator || !Iterator->getAllocatedType()->isStructTy())
    return;
  SmallVector<CallBase *, 2> Dereferences;
  SmallVector<CallBase *, 2> Copies;
  for (SmallVector<Value *> Pending{Iterator}; !Pending.empty();) {
    for (const Use &U : Pending.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(I))
        Pending.push_back(I);
      if (I == &Writer || isa<GetElementPtrInst, LoadInst>(I) || I->isLifetimeStartOrEnd() ||
          stores(I, Writer))
        continue;
      auto *Call = dyn_cast<CallBase>(I);
      const LibraryFunction Callee =
          describeLibraryFunction(Call ? Call->getCalledFunction() : nullptr);
      if (U.getOperandNo() == 1 &&
          (isa<MemCpyInst>(I) || (Callee.IsConstructor && Call->arg_size() == 2)))
        Copies.push_back(Call);
      else if (Callee.Name == "operator*" || Callee.Name == "operator->")
        Dereferences.push_back(Call);
      else if (!is_contained({"operator==", "operator!=", "operator<", "operator-"}, Callee.Name))
        return;
    }
  }
  append_range(Found, Dereferences);
  for (CallBase *Copy : Copies)
    follow(Copy->getArgOperand(0), *Copy, Found);
}

/// Where the iterator that \p Source returns is put, or null.
static Value *placeOfResult(CallBase &Source) {
  for (User *U : Source.users()) {
    User *Store = isa<ExtractValueInst>(U) && U->hasOneUser() ? U->user_back() : U;
    if (stores(Store, Source))
      return Store->getOperand(1);
  }
  return Source.hasStructRetAttr() ? Source.getArgOperand(0) : nullptr;
}

SmallVector<CallBase *, 2> scc::findDereferences(CallBase &Source) {
  SmallVector<CallBase *, 2> Found;
  follow(placeOfResult(Source), Source, Found);
  return Found;
}

/// A class goes from one call to the next by way of a temporary, which is stored once and loaded once.
static Value *asPassedOn(CallBase &Source) {
  Value *Place = placeOfResult(Source);
  if (!Place)
    return &Source;
  Value *Temporary = getUnderlyingObject(Place);
  if (!Temporary->hasNUses(2) || Temporary == Place)
    return nullptr;
  for (User *Part : Temporary->users())
    if (isa<GetElementPtrInst>(Part) && Part->hasOneUse() && isa<LoadInst>(Part->user_back()))
      return Part->user_back();
  return nullptr;
}

Use *scc::findSearchEndedBy(CallBase &End) {
  Value *Passed = End.getType()->isPointerTy() ? asPassedOn(End) : nullptr;
  auto *Search = Passed && Passed->hasOneUse() ? dyn_cast<CallBase>(Passed->user_back()) : nullptr;
  if (!Search || !Search->getType()->isPointerTy() || Search->arg_size() < 2 ||
      Search->getArgOperand(1) != Passed)
    return nullptr;
  return is_contained({"find", "find_if", "find_if_not", "adjacent_find", "search", "lower_bound",
                       "upper_bound", "partition_point", "min_element", "max_element"},
                      describeLibraryFunction(Search->getCalledFunction()).Name)
             ? &Search->getArgOperandUse(1)
             : nullptr;
}
