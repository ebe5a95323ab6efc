// A getter only works out a reference to an element, and leaves it to its caller whether that is used:
//
//   float &Matrix::at(int row, int column) { return cells[row * width + column]; }
//
// So it cannot judge the index itself. A caller that does use the result also calls a private copy, in which
// to return the element is to use it. The optimiser inlines both, and only the check is left of the copy.
#include "Getters.h"

#include "Members.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// An assertion does no harm, since the copy only runs once the getter has returned.
bool Getters::hasNoEffect(const Function &F) {
  if (F.hasFnAttribute(annotation::AccessorAttribute) || F.doesNotReturn())
    return true;
  if (const auto [Known, IsNew] = Harmless.try_emplace(&F); !IsNew)
    return Known->second;
  const bool IsSo = !F.isDeclaration() && !F.isInterposable() &&
                    all_of(instructions(F), [&](const Instruction &I) {
                      if (const auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(I))
                        return Call->getCalledFunction() && hasNoEffect(*Call->getCalledFunction());
                      if (isa<StoreInst>(I))
                        return isa<AllocaInst>(I.getOperand(1)->stripInBoundsConstantOffsets());
                      return !I.mayWriteToMemory() || I.isLifetimeStartOrEnd() || memberAt(I);
                    });
  return Harmless[&F] = IsSo;
}

bool Getters::leadsToElement(const Value *Pointer) {
  bool IsIndexed = false;
  while (isa<GetElementPtrInst>(Pointer) || memberAt(*Pointer)) {
    if (const auto *Step = dyn_cast<GetElementPtrInst>(Pointer))
      IsIndexed |= !Step->hasAllConstantIndices();
    else if (IsIndexed)
      return true;
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  }
  const auto *Call = dyn_cast<CallBase>(Pointer);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->hasFnAttribute(annotation::AccessorAttribute) || isGetter(*Callee));
}

bool Getters::isGetter(const Function &F) {
  if (!F.getAttributes().getRetDereferenceableBytes() || !isOpen(F) || isExempt(F) ||
      F.isVarArg() || isInStandardLibrary(F))
    return false;
  if (const auto [Known, IsNew] = Answers.try_emplace(&F); !IsNew)
    return Known->second;
  const bool IsSo = hasNoEffect(F) && any_of(F, [&](const BasicBlock &Block) {
                      return isa<ReturnInst>(Block.getTerminator()) &&
                             leadsToElement(Block.getTerminator()->getOperand(0));
                    });
  return Answers[&F] = IsSo;
}

Function &Getters::copyOf(Function &Getter, unsigned Use) {
  Function *&Copy = Copies[{&Getter, Use}];
  if (Copy)
    return *Copy;
  ValueToValueMapTy Parts;
  Copy = CloneFunction(&Getter, Parts);
  Copy->setName(Getter.getName() + ".scc.check");
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  Copy->setAttributes(Copy->getAttributes().removeAttributesAtIndex(Copy->getContext(),
                                                                    AttributeList::ReturnIndex));
  // The program did not make this call, so nothing may count it.
  for (const auto Each : {Attribute::NoProfile, Attribute::NoSanitizeCoverage})
    Copy->addFnAttr(Each);
  for (const StringRef Each :
       {"instrument-function-entry", "instrument-function-exit",
        "instrument-function-entry-inlined", "instrument-function-exit-inlined"})
    Copy->removeFnAttr(Each);
  if (!Copy->hasOptNone())
    Copy->removeFnAttr(Attribute::NoInline);
  for (BasicBlock &Block : *Copy) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return)
      continue;
    IRBuilder<> B(Return);
    Value *Element = Return->getReturnValue();
    StandIns.push_back(Use == SCC_WRITE ? cast<Instruction>(B.CreateStore(B.getInt8(0), Element))
                                        : B.CreateLoad(B.getInt8Ty(), Element));
    Return->setOperand(0, Constant::getNullValue(Element->getType()));
  }
  return *Copy;
}

void Getters::addCallsOfCopies(Function &F, ElementUses &Uses) {
  SmallVector<std::pair<CallBase *, unsigned>> Found;
  std::optional<DominatorTree> Dominators;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->getCalledFunction() || Call->isMustTailCall() ||
        !isGetter(*Call->getCalledFunction()))
      continue;
    if (!Dominators)
      Dominators.emplace(F);
    for (const ElementUse &Each :
         keepFirst(Uses.ofReference(I, {Call->getRetDereferenceableBytes(), false}, *Dominators),
                   *Dominators))
      // The copy has to run at once, while its arguments mean the same.
      if (!Each.Length && followsAtOnce(*Call, *Each.At))
        Found.emplace_back(Call, Each.Use);
  }
  for (auto [Call, Use] : Found) {
    IRBuilder<> B(&*insertionPointAfter(*Call));
    B.SetCurrentDebugLocation(Call->getDebugLoc());
    CallInst *Again =
        B.CreateCall(&copyOf(*Call->getCalledFunction(), Use), SmallVector<Value *>(Call->args()));
    Again->setAttributes(
        Call->getAttributes().removeAttributesAtIndex(F.getContext(), AttributeList::ReturnIndex));
    Again->setCallingConv(Call->getCallingConv());
  }
}

Getters::~Getters() {
  for (Instruction *Each : StandIns)
    Each->eraseFromParent();
}
