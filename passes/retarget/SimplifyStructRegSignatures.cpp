// simplify-struct-reg-signatures: aggregates cross calls through memory.
//
//   define %pair @swap(%pair %p) { ... ret %pair %r }
// becomes
//   define void @swap(ptr sret(%pair) %retVal, ptr nonnull readonly %p.ptr) {
//     %p = load %pair, ptr %p.ptr
//     ... store %pair %r, ptr %retVal
//     ret void }
//
// The temporaries and the accesses to them are in bounds by construction. They carry !nosanitize,
// so a hot call pays for a store and a load, and for no check or registration.
#include "SimplifyStructRegSignatures.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "simplify-struct-reg-signatures"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumFunctions, "Functions whose signature lost its aggregates");
SCC_COUNTER(NumCalls, "Calls that now pass aggregates through memory");

static bool isAggregate(const Type *T) { return T->isAggregateType(); }
static bool hasAggregates(const FunctionType *Type) {
  return any_of(Type->subtypes(), isAggregate);
}

static bool hasAggregateVararg(const CallBase &Call) {
  return any_of(drop_begin(Call.args(), Call.getFunctionType()->getNumParams()),
                [](const Value *Argument) { return isAggregate(Argument->getType()); });
}

static void diagnose(const Instruction &I, const Twine &Message) {
  I.getContext().diagnose(DiagnosticInfoUnsupported(*I.getFunction(), Message, I.getDebugLoc()));
}

static SignatureRewriter simplified(FunctionType *Type, const DataLayout &Layout) {
  LLVMContext &Context = Type->getContext();
  PointerType *Pointer = Layout.getAllocaPtrType(Context);
  SignatureRewriter Rewriter(Type);
  for (const auto [Index, Parameter] : enumerate(Type->params())) {
    if (!isAggregate(Parameter))
      continue;
    AttrBuilder Attributes(Context);
    Attributes.addAttribute(Attribute::NonNull).addAttribute(Attribute::ReadOnly);
    Attributes.addAttribute(capturesNothing(Parameter->getContext()));
    if (Parameter->isSized())
      Attributes.addDereferenceableAttr(Layout.getTypeAllocSize(Parameter).getKnownMinValue());
    Rewriter.retypeParameter(Index, Pointer, ".ptr", AttributeSet::get(Context, Attributes));
  }
  if (isAggregate(Type->getReturnType())) {
    AttrBuilder Attributes(Context);
    Attributes.addStructRetAttr(Type->getReturnType());
    Rewriter.insertParameter(0, Pointer, "retVal", AttributeSet::get(Context, Attributes));
    Rewriter.setReturnType(Type::getVoidTy(Context));
  }
  return Rewriter;
}

/// The function or call now reads its arguments from memory, and writes its result there.
static AttributeList admitMemoryUse(AttributeList Attributes, const FunctionType *Original) {
  LLVMContext &Context = Original->getContext();
  Attributes = Attributes.removeFnAttribute(Context, Attribute::Speculatable);
  if (!Attributes.hasFnAttr(Attribute::Memory))
    return Attributes;
  MemoryEffects Effects = Attributes.getMemoryEffects();
  if (any_of(Original->params(), isAggregate))
    Effects |= MemoryEffects::argMemOnly(ModRefInfo::Ref);
  if (isAggregate(Original->getReturnType()))
    Effects |= MemoryEffects::argMemOnly(ModRefInfo::Mod);
  return Attributes.addFnAttribute(Context, Attribute::getWithMemoryEffects(Context, Effects));
}

namespace {

class Simplifier {
public:
  void simplify(Function &Old);
  void simplify(CallBase &Old);

private:
  AllocaInst *temporary(Function &F, Type *T, unsigned Position);
  StoreInst *storeIfReturnedAtOnce(CallBase &Call) const;

  /// A temporary is busy for one call only, so a function's calls share them.
  DenseMap<std::tuple<Function *, Type *, unsigned>, AllocaInst *> Temporaries;
  /// The loads that stand for parameters, and the stores that stand for results.
  SmallPtrSet<const Value *, 16> Synthetic;
};

} // namespace

void Simplifier::simplify(Function &Old) {
  FunctionType *Type = Old.getFunctionType();
  auto LoadParameter = [&](Argument &Value, Argument &Pointer) {
    BasicBlock &Entry = Pointer.getParent()->getEntryBlock();
    IRBuilder<> Builder(&Entry, Entry.begin());
    Builder.SetCurrentDebugLocation({});
    LoadInst *Load = makeOurs(Builder.CreateLoad(Value.getType(), &Pointer, Value.getName()));
    Synthetic.insert(Load);
    return Load;
  };
  Function &F = simplified(Type, Old.getDataLayout()).rewrite(Old, LoadParameter);
  F.setAttributes(admitMemoryUse(F.getAttributes(), Type));
  ++NumFunctions;

  if (!isAggregate(Type->getReturnType()))
    return;
  for (BasicBlock &Block : F) {
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      IRBuilder<> Builder(Return);
      Synthetic.insert(makeOurs(Builder.CreateStore(Return->getReturnValue(), F.getArg(0))));
      Builder.CreateRetVoid();
      Return->eraseFromParent();
    }
  }
}

AllocaInst *Simplifier::temporary(Function &F, Type *T, unsigned Position) {
  AllocaInst *&Slot = Temporaries[{&F, T, Position}];
  if (!Slot)
    Slot = makeOurs(new AllocaInst(T, F.getDataLayout().getAllocaAddrSpace(), "aggregate",
                                   F.getEntryBlock().begin()));
  return Slot;
}

/// Finds `return f()`, where f can write straight into the caller's own result.
StoreInst *Simplifier::storeIfReturnedAtOnce(CallBase &Call) const {
  auto *Store = dyn_cast_if_present<StoreInst>(Call.getNextNode());
  return Store && Synthetic.contains(Store) && Call.hasOneUse() && Call.user_back() == Store
             ? Store
             : nullptr;
}

void Simplifier::simplify(CallBase &Old) {
  Function &Caller = *Old.getFunction();
  StoreInst *Returned = storeIfReturnedAtOnce(Old);
  const bool ReturnsAggregate = isAggregate(Old.getType());
  if (ReturnsAggregate)
    insertionPointAfter(Old); // Splits an invoke's edge while the block has one terminator.

  IRBuilder<> Builder(&Old);
  bool UsesFrame = false;
  auto PointerTo = [&](unsigned Position, Value *Argument) -> Value * {
    if (!Argument && Returned)
      return Returned->getPointerOperand();
    if (Synthetic.contains(Argument))
      return cast<LoadInst>(Argument)->getPointerOperand();
    UsesFrame = true;
    AllocaInst *Slot = temporary(Caller, Argument ? Argument->getType() : Old.getType(), Position);
    if (Argument)
      makeOurs(Builder.CreateStore(Argument, Slot));
    return Slot;
  };
  CallBase &New = simplified(Old.getFunctionType(), Caller.getDataLayout()).rewrite(Old, PointerTo);
  New.setAttributes(admitMemoryUse(New.getAttributes(), Old.getFunctionType()));
  if (auto *Call = dyn_cast<CallInst>(&New); Call && UsesFrame && Call->isTailCall()) {
    if (Call->isMustTailCall())
      diagnose(Old, "a musttail call can pass on only the aggregates that its caller was given");
    Call->setTailCall(false);
  }

  if (Returned) {
    Synthetic.erase(Returned);
    Returned->eraseFromParent();
  } else {
    Value *Result = &New;
    if (ReturnsAggregate) {
      auto *Invoke = dyn_cast<InvokeInst>(&New);
      Builder.SetInsertPoint(Invoke ? &Invoke->getNormalDest()->front() : &Old);
      Builder.SetCurrentDebugLocation(Old.getDebugLoc());
      Result = makeOurs(Builder.CreateLoad(Old.getType(), New.getArgOperand(0)));
    }
    Result->takeName(&Old);
    Old.replaceAllUsesWith(Result);
  }
  Old.eraseFromParent();
  ++NumCalls;
}

static void collectInternal(Module &M, SmallVectorImpl<Function *> &Functions,
                            SmallVectorImpl<CallBase *> &Calls) {
  for (Function &F : M) {
    if (!hasAggregates(F.getFunctionType()) || !hasPrivateSignature(F))
      continue;
    Functions.push_back(&F);
    for (User *Call : F.users())
      Calls.push_back(cast<CallBase>(Call));
  }
}

static void collectEverything(Module &M, SmallVectorImpl<Function *> &Functions,
                              SmallVectorImpl<CallBase *> &Calls) {
  for (Function &F : M) {
    if (hasAggregates(F.getFunctionType()) && !F.isIntrinsic())
      Functions.push_back(&F);
    for (Instruction &I : instructions(F)) {
      if (isa<VAArgInst>(I) && isAggregate(I.getType()))
        diagnose(I, "an aggregate cannot be read as a variadic argument");
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm() ||
          (Call->getCalledFunction() && Call->getCalledFunction()->isIntrinsic()))
        continue;
      if (hasAggregateVararg(*Call))
        diagnose(I, "an aggregate cannot be passed as a variadic argument");
      if (hasAggregates(Call->getFunctionType()))
        Calls.push_back(Call);
    }
  }
}

PreservedAnalyses SimplifyStructRegSignaturesPass::run(Module &M,
                                                       ModuleAnalysisManager &Analyses) const {
  SmallVector<Function *> Functions;
  SmallVector<CallBase *> Calls;
  (Reach == SignatureScope::Internal ? collectInternal : collectEverything)(M, Functions, Calls);

  auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Simplifier S;
  for (Function *F : Functions) {
    PerFunction.clear(*F, F->getName());
    S.simplify(*F);
  }
  for (CallBase *Call : Calls)
    S.simplify(*Call);
  return Functions.empty() && Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
