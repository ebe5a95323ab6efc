// rs-x86-64-call-conv: AArch64 passes a RenderScript object as a pointer to a copy, where x86-64
// expects the copy on the stack. This converts the external declarations and their calls.
//
//   declare i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr)
// becomes
//   declare i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr byval(%struct.rs_allocation) align 8)
#include "RenderScript.h"
#include "support/Counter.h"
#include "support/LlvmVersions.h"
#include "support/Pipeline.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "rs-x86-64-call-conv"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumParameters, "Object parameters made byval");
SCC_COUNTER(NumUndecided, "Parameters that could not be told");

static SmallVector<CallBase *> callsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (SmallVector<Value *> Pending{&F}; !Pending.empty();) {
    for (Use &U : Pending.pop_back_val()->uses()) {
      if (auto *Call = dyn_cast<CallBase>(U.getUser()); Call && Call->isCallee(&U))
        Calls.push_back(Call);
      else if (isa<BitCastInst>(U.getUser()))
        Pending.push_back(U.getUser());
    }
  }
  return Calls;
}

static void passByValue(Function &F, unsigned Index, StringRef Object) {
  LLVMContext &Context = F.getContext();
  AttrBuilder ByValue(Context);
  ByValue.addByValAttr(rs::objectType(Context, Object)).addAlignmentAttr(rs::ObjectAlignment);
  F.addParamAttrs(Index, ByValue);
  for (CallBase *Call : callsOf(F)) {
    if (Index < Call->arg_size())
      Call->setAttributes(Call->getAttributes().addParamAttributes(Context, Index, ByValue));
    // The copy is made in the caller's frame.
    if (auto *Plain = dyn_cast<CallInst>(Call); Plain && !Plain->isMustTailCall())
      Plain->setTailCall(false);
  }
  ++NumParameters;
}

static void warnIfGivenObjects(Function &F) {
  for (const Argument &Parameter : F.args()) {
    const unsigned Index = Parameter.getArgNo();
    if (Parameter.hasStructRetAttr() || Parameter.hasByValAttr() ||
        none_of(callsOf(F), [&](const CallBase *Call) {
          return Index < Call->arg_size() &&
                 !rs::objectName(rs::pointeeOf(Call->getArgOperand(Index))).empty();
        }))
      continue;
    F.getContext().diagnose(DiagnosticInfoGeneric(
        "cannot tell whether parameter " + Twine(Index + 1) + " of '" + F.getName() +
            "' is a RenderScript object or a pointer to one; it stays a pointer",
        DS_Warning));
    ++NumUndecided;
  }
}

static void convert(Function &F) {
  const unsigned First = F.hasStructRetAttr() ? 1 : 0;
  const auto Parameters = rs::sourceParameters(F);
  if (!Parameters || Parameters->size() + First != F.arg_size()) {
    warnIfGivenObjects(F);
    return;
  }
  for (auto [Index, Spelling] : enumerate(*Parameters)) {
    const Argument *Parameter = F.getArg(First + Index);
    if (rs::isObjectName(Spelling) && Parameter->getType()->isPointerTy() &&
        !Parameter->hasByValAttr())
      passByValue(F, First + Index, Spelling);
  }
}

/// A call through a pointer passes an object's address, so it has to reach \p F by way of a function that
/// takes one.
static void forwardIndirectCalls(Function &F) {
  Function *Forwarder = Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage,
                                         F.getName() + ".scc.indirect", F.getParent());
  Forwarder->setAttributes(F.getAttributes());
  F.replaceUsesWithIf(Forwarder, [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return !Call || !Call->isCallee(&U);
  });
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", Forwarder));
  CallInst *Call = B.CreateCall(&F, SmallVector<Value *>(make_pointer_range(Forwarder->args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

void rs::takeObjectsByValue(Function &F) {
  const auto Parameters = sourceParameters(F);
  if (!Parameters || none_of(*Parameters, isObjectName))
    return;
  if (F.hasAddressTaken())
    forwardIndirectCalls(F);
  convert(F);
}

PreservedAnalyses RsCallConvPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic() && !F.getName().starts_with("rsForEachInternal"))
      convert(F);
  return PreservedAnalyses::none();
}
