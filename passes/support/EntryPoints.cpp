#include "EntryPoints.h"

#include "Runtime.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

static CallingConv::ID conventionOf(const EntryPoint &Entry) {
  return Entry.Facts & SCC_SAVES_REGISTERS ? CallingConv::PreserveAll : CallingConv::C;
}

FunctionCallee EntryPoint::declareIn(Module &M) const {
  FunctionCallee Callee = M.getOrInsertFunction(Name, TypeIn(M.getContext()));
  // The runtime is linked into every module, so calls are direct.
  if (auto *F = dyn_cast<Function>(Callee.getCallee()); F && F->isDeclaration()) {
    F->setVisibility(GlobalValue::HiddenVisibility);
    F->setCallingConv(conventionOf(*this));
    F->setDoesNotThrow();
  }
  return Callee;
}

const EntryPoint *scc::findEntryPoint(StringRef Name) {
  return StringSwitch<const EntryPoint *>(Name)
#define SCC_ENTRY(RESULT, NAME, PARAMETERS, FACTS) .Case(#NAME, &runtime::NAME)
#include <scc/entry_points.def>
      .Default(nullptr);
}

CallInst *scc::callEntryPoint(IRBuilderBase &B, const EntryPoint &Entry, ArrayRef<Value *> Args) {
  FunctionCallee Callee = Entry.declareIn(*B.GetInsertBlock()->getModule());
  const FunctionType *Signature = Callee.getFunctionType();
  if (Entry.Facts & SCC_POPS_ARGUMENTS || Args.size() < Signature->getNumParams() ||
      (Args.size() > Signature->getNumParams() && !Signature->isVarArg()))
    report_fatal_error(Entry.Name + " cannot be called with these arguments");

  SmallVector<Value *, 8> Converted(Args);
  for (auto [Arg, Wanted] : zip(Converted, Signature->params()))
    Arg = Arg->getType()->isIntegerTy() && Wanted->isIntegerTy()
              ? B.CreateZExtOrTrunc(Arg, Wanted)
              : B.CreateBitOrPointerCast(Arg, Wanted);
  CallInst *Call = B.CreateCall(Callee, Converted);
  Call->setCallingConv(conventionOf(Entry));
  // A report names the line of the call, so two calls must never be folded into one.
  Call->setCannotMerge();
  if (!(Entry.Facts & SCC_MAY_FREE))
    Call->addFnAttr(Attribute::get(Call->getContext(), HarmlessAttribute));
  return makeOurs(Call);
}
