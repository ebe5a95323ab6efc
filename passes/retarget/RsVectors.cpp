// rs-vectors: gives the vectors in RenderScript's signatures the form that x86-64 expects.
//
//   Size           AArch64                                x86-64
//   2 to 4 bytes   returned as a vector                   an integer
//   8 bytes        a vector                               a double
//   32 bytes       a pointer to a copy, returned by sret  byval (a vector with AVX), returned as one
//
// So the usual kernel
//   define <4 x i8> @invert(i32 %pixel)      becomes      define i32 @invert(i32 %pixel)
#include "RenderScript.h"
#include "support/Counter.h"
#include "support/Pipeline.h"
#include "support/SignatureRewriter.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "rs-vectors"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumConverted, "Functions whose vectors were converted");

/// Three lanes take up as much as four.
static FixedVectorType *paddedType(Type *Vector) {
  return FixedVectorType::get(Vector->getScalarType(),
                              PowerOf2Ceil(cast<FixedVectorType>(Vector)->getNumElements()));
}

/// How x86-64 passes a \p T that AArch64 passes directly.
static Type *nativeType(Type *T) {
  if (!isa<FixedVectorType>(T))
    return T;
  const unsigned Bits = paddedType(T)->getPrimitiveSizeInBits();
  if (Bits < 64)
    return Type::getIntNTy(T->getContext(), Bits);
  return Bits == 64 ? Type::getDoubleTy(T->getContext()) : T;
}

/// From a vector to its native type, or back.
static Value *convert(IRBuilder<> &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  const auto *From = dyn_cast<FixedVectorType>(V->getType());
  if (!From)
    return B.CreateShuffleVector(
        B.CreateBitCast(V, paddedType(To)),
        createSequentialMask(0, cast<FixedVectorType>(To)->getNumElements(), 0));
  // A poison lane would spoil the whole integer.
  Value *Padded =
      B.CreateShuffleVector(V, Constant::getNullValue(V->getType()),
                            createSequentialMask(0, paddedType(V->getType())->getNumElements(), 0));
  return B.CreateBitCast(B.CreateFreeze(Padded), To);
}

static AllocaInst *createWideSlot(Function &F, Type *Vector) {
  return new AllocaInst(Vector, 0, nullptr, Align(rs::WideVectorSize), "vector",
                        F.getEntryBlock().begin());
}

namespace {

/// The change to one signature.
class Conversion {
public:
  /// \p Copies are the parameters that point to a copy of a wide vector.
  Conversion(FunctionType *Original, AttributeList Attributes, ArrayRef<unsigned> Copies,
             bool HasAvx);

  bool isNeeded() const { return IsNeeded; }
  void apply(CallBase &Old) const;
  void apply(Function &Old) const;

private:
  SignatureRewriter Rewriter;
  /// What AArch64 returns through its first parameter, if that is a vector.
  Type *WideResult = nullptr;
  Type *WideArgument;
  bool HasAvx;
  bool IsNeeded;
};

} // namespace

Conversion::Conversion(FunctionType *Original, AttributeList Attributes, ArrayRef<unsigned> Copies,
                       bool HasAvx)
    : Rewriter(Original),
      WideArgument(FixedVectorType::get(Type::getInt64Ty(Original->getContext()), 4)),
      HasAvx(HasAvx) {
  if (Type *Result = Attributes.getParamStructRetType(0); rs::isWideVector(Result)) {
    WideResult = Result;
    Rewriter.removeParameter(0);
  }
  Rewriter.setReturnType(WideResult ? WideResult : nativeType(Original->getReturnType()));
  for (auto [Index, Parameter] : enumerate(Original->params()))
    if (nativeType(Parameter) != Parameter)
      Rewriter.retypeParameter(Index, nativeType(Parameter), "", {});

  AttrBuilder OnStack(Original->getContext());
  OnStack.addByValAttr(WideArgument).addAlignmentAttr(rs::WideVectorSize);
  for (const unsigned Index : Copies)
    if (HasAvx)
      Rewriter.retypeParameter(Index, WideArgument, "", {});
    else
      Rewriter.retypeParameter(Index, Original->getParamType(Index), "",
                               AttributeSet::get(Original->getContext(), OnStack));
  IsNeeded = WideResult || !Copies.empty() ||
             any_of(Original->subtypes(), [](Type *T) { return nativeType(T) != T; });
}

void Conversion::apply(CallBase &Old) const {
  IRBuilder<> B(&Old);
  CallBase &New = Rewriter.rewrite(Old, [&](unsigned /*Position*/, Value *Argument) -> Value * {
    if (!Argument->getType()->isPointerTy())
      return convert(B, Argument, nativeType(Argument->getType()));
    Value *Vector = B.CreateAlignedLoad(WideArgument, Argument, Align(1));
    if (HasAvx)
      return Vector;
    // AArch64's copy is only aligned to 16 bytes.
    AllocaInst *Aligned = createWideSlot(*Old.getFunction(), WideArgument);
    B.CreateStore(Vector, Aligned);
    return Aligned;
  });
  if (auto *Call = dyn_cast<CallInst>(&New))
    Call->setTailCall(false);
  New.setMetadata(LLVMContext::MD_range, nullptr);

  B.SetInsertPoint(insertionPointAfter(New));
  if (WideResult)
    B.CreateAlignedStore(&New, Old.getArgOperand(0), Align(1));
  else if (!Old.use_empty())
    Old.replaceAllUsesWith(convert(B, &New, Old.getType()));
  Old.eraseFromParent();
}

void Conversion::apply(Function &Old) const {
  AllocaInst *Result = nullptr;
  if (WideResult && !Old.isDeclaration()) {
    Result = createWideSlot(Old, WideResult);
    Old.getArg(0)->replaceAllUsesWith(Result);
  }
  Function &New = Rewriter.rewrite(Old, [&](Argument &Before, Argument &After) -> Value * {
    IRBuilder<> B(&*After.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (!Before.getType()->isPointerTy())
      return convert(B, &After, Before.getType());
    if (!HasAvx)
      return &After;
    AllocaInst *Copy = createWideSlot(*After.getParent(), WideArgument);
    B.CreateStore(&After, Copy);
    return Copy;
  });
  for (BasicBlock &Block : New) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return || New.getReturnType()->isVoidTy())
      continue;
    IRBuilder<> B(Return);
    B.CreateRet(Result ? B.CreateLoad(WideResult, Result)
                       : convert(B, Return->getReturnValue(), New.getReturnType()));
    Return->eraseFromParent();
  }
  ++NumConverted;
}

static bool hasAvx(Module &M, ModuleAnalysisManager &Analyses) {
  auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  const auto Any = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (Any == M.end())
    return false;
  const bool Result = PerFunction.getResult<TargetIRAnalysis>(*Any).isTypeLegal(
      FixedVectorType::get(Type::getDoubleTy(M.getContext()), 4));
  PerFunction.clear(*Any, Any->getName()); // The function may be about to be replaced.
  return Result;
}

/// Null for a call through a pointer.
static Function *calleeOf(const CallBase &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts());
  return Callee && Callee->getFunctionType() == Call.getFunctionType() ? Callee : nullptr;
}

PreservedAnalyses RsVectorsPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  const bool HasAvx = hasAvx(M, Analyses);
  MapVector<Function *, SmallVector<unsigned>> Copies;
  for (Function &F : M)
    if (!F.isIntrinsic() && !hasPrivateSignature(F))
      Copies[&F] = F.hasLocalLinkage() ? SmallVector<unsigned>() : rs::findWideArguments(F);

  // A call through a pointer is converted by its types alone, as every possible callee is.
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && (!calleeOf(*Call) || Copies.contains(calleeOf(*Call))))
        Calls.push_back(Call);
  for (CallBase *Call : Calls)
    if (const Conversion Change(Call->getFunctionType(), Call->getAttributes(),
                                Copies.lookup(calleeOf(*Call)), HasAvx);
        Change.isNeeded())
      Change.apply(*Call);

  for (auto &[F, Indices] : Copies)
    if (const Conversion Change(F->getFunctionType(), F->getAttributes(), Indices, HasAvx);
        Change.isNeeded())
      Change.apply(*F);
  return PreservedAnalyses::none();
}
