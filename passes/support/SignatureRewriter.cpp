#include "SignatureRewriter.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

SignatureRewriter::SignatureRewriter(FunctionType *Original)
    : Original(Original), ReturnType(Original->getReturnType()) {
  for (unsigned Index = 0; Index < Original->getNumParams(); ++Index)
    Parameters.push_back({Original->getParamType(Index), Index});
}

void SignatureRewriter::insertParameter(unsigned Position, Type *Type, StringRef Name,
                                        AttributeSet Attributes) {
  Parameters.insert(Parameters.begin() + Position,
                    {Type, std::nullopt, true, Name.str(), Attributes});
}

void SignatureRewriter::retypeParameter(unsigned Index, Type *Type, StringRef Suffix,
                                        AttributeSet Attributes) {
  *find_if(Parameters, [&](const Parameter &P) { return P.OriginalIndex == Index; }) = {
      Type, Index, true, Suffix.str(), Attributes};
}

void SignatureRewriter::removeParameter(unsigned Index) {
  erase_if(Parameters, [&](const Parameter &P) { return P.OriginalIndex == Index; });
}

FunctionType *SignatureRewriter::type() const {
  SmallVector<Type *> Types;
  for (const Parameter &P : Parameters)
    Types.push_back(P.Type);
  return FunctionType::get(ReturnType, Types, Original->isVarArg());
}

AttributeList SignatureRewriter::attributes(AttributeList Old, unsigned NumArguments) const {
  LLVMContext &Context = Original->getContext();
  const bool SameResult = ReturnType == Original->getReturnType();
  AttributeSet OnFunction = Old.getFnAttrs();
  SmallVector<AttributeSet> OnArguments;
  for (const auto [Position, P] : enumerate(Parameters)) {
    const AttributeSet Set =
        P.OriginalIndex && !P.Changed ? Old.getParamAttrs(*P.OriginalIndex) : P.Attributes;
    OnArguments.push_back(SameResult ? Set : Set.removeAttribute(Context, Attribute::Returned));
    // allocsize names parameters by their position.
    if (P.OriginalIndex && P.OriginalIndex != Position)
      OnFunction = OnFunction.removeAttribute(Context, Attribute::AllocSize);
  }
  for (unsigned Index = Original->getNumParams(); Index < NumArguments; ++Index)
    OnArguments.push_back(Old.getParamAttrs(Index));
  return AttributeList::get(Context, OnFunction, SameResult ? Old.getRetAttrs() : AttributeSet(),
                            OnArguments);
}

/// Tells a debugger not to call \p F, or read its result, by the source's prototype.
static void declareUncallable(Function &F) {
  if (DISubprogram *Subprogram = F.getSubprogram();
      Subprogram && Subprogram->isDistinct() && Subprogram->getType())
    Subprogram->replaceType(
        MDNode::replaceWithPermanent(Subprogram->getType()->cloneWithCC(dwarf::DW_CC_nocall)));
}

Function &SignatureRewriter::rewrite(Function &Old, Recover RecoverArgument) const {
  Function &New = *Function::Create(type(), Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), &New);
  New.copyAttributesFrom(&Old);
  New.setAttributes(attributes(Old.getAttributes(), Old.arg_size()));
  New.setComdat(Old.getComdat());
  New.copyMetadata(&Old, 0);
  New.takeName(&Old);
  New.splice(New.begin(), &Old);
  declareUncallable(New);

  for (auto [P, NewArgument] : zip_equal(Parameters, New.args())) {
    if (!P.OriginalIndex) {
      NewArgument.setName(P.NameSuffix);
      continue;
    }
    Argument &OldArgument = *Old.getArg(*P.OriginalIndex);
    if (OldArgument.hasName())
      NewArgument.setName(OldArgument.getName() + P.NameSuffix);
    if (!New.isDeclaration())
      OldArgument.replaceAllUsesWith(P.Changed ? RecoverArgument(OldArgument, NewArgument)
                                               : &NewArgument);
  }
  Old.replaceAllUsesWith(&New);
  Old.eraseFromParent();
  return New;
}

CallBase &SignatureRewriter::rewrite(CallBase &Old, Supply SupplyArgument) const {
  SmallVector<Value *> Arguments;
  for (const auto [Position, P] : enumerate(Parameters)) {
    Value *Argument = P.OriginalIndex ? Old.getArgOperand(*P.OriginalIndex) : nullptr;
    Arguments.push_back(P.Changed ? SupplyArgument(Position, Argument) : Argument);
  }
  append_range(Arguments, drop_begin(Old.args(), Original->getNumParams()));
  SmallVector<OperandBundleDef> Bundles;
  Old.getOperandBundlesAsDefs(Bundles);

  CallBase *New = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old)) {
    New = InvokeInst::Create(type(), Old.getCalledOperand(), Invoke->getNormalDest(),
                             Invoke->getUnwindDest(), Arguments, Bundles, "", Old.getIterator());
  } else {
    auto *Call =
        CallInst::Create(type(), Old.getCalledOperand(), Arguments, Bundles, "", Old.getIterator());
    Call->setTailCallKind(cast<CallInst>(Old).getTailCallKind());
    New = Call;
  }
  New->setCallingConv(Old.getCallingConv());
  New->setAttributes(attributes(Old.getAttributes(), Old.arg_size()));
  New->copyMetadata(Old);
  if (New->getType() == Old.getType())
    New->copyIRFlags(&Old);
  else
    New->setMetadata(LLVMContext::MD_fpmath, nullptr);
  return *New;
}

bool scc::hasPrivateSignature(const Function &F) {
  // A naked function reads its registers itself, and a coroutine's parts are not yet cloned.
  if (!F.hasLocalLinkage() || F.isDeclaration() || F.hasFnAttribute(Attribute::Naked) ||
      F.isPresplitCoroutine() ||
      !is_contained({CallingConv::C, CallingConv::Fast, CallingConv::Cold}, F.getCallingConv()))
    return false;
  // Both ends of a musttail call must keep the same prototype.
  auto IsPlainCall = [&](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U) && Call->getFunctionType() == F.getFunctionType() &&
           !Call->isMustTailCall();
  };
  return all_of(F.uses(), IsPlainCall) &&
         none_of(F, [](const BasicBlock &B) { return B.getTerminatingMustTailCall(); });
}

BasicBlock::iterator scc::insertionPointAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return std::next(Call.getIterator());
  BasicBlock *Next = Invoke->getNormalDest();
  if (Next->getSinglePredecessor() && Next->phis().empty())
    return Next->begin();
  auto *Edge = BasicBlock::Create(Call.getContext(), "returned", Call.getFunction(), Next);
  BranchInst::Create(Next, Edge)->setDebugLoc(Call.getDebugLoc());
  Next->replacePhiUsesWith(Invoke->getParent(), Edge);
  Invoke->setNormalDest(Edge);
  return Edge->begin();
}

bool scc::isInTailPosition(const User *U) {
  const auto *Call = dyn_cast<CallInst>(U);
  if (!Call || !Call->isTailCall() || isa<IntrinsicInst>(Call))
    return false;
  const Instruction *Next = Call->getNextNode();
  while (Next->isLifetimeStartOrEnd())
    Next = Next->getNextNode();
  if (const BasicBlock *After =
          Next->isTerminator() ? Next->getParent()->getSingleSuccessor() : nullptr)
    Next = &*After->getFirstNonPHIIt();
  return isa<ReturnInst>(Next);
}
