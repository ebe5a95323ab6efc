#include "EntryPoints.h"

#include "Assembly.h"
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

static CallInst *callFromAssembly(IRBuilderBase &B, const EntryPoint &Entry, ArrayRef<Value *> Args,
                                  Type *Result) {
  Assembly Code;
  Code.skipRedZone(*B.GetInsertBlock()->getParent());
  for (Value *Arg : Args) {
    if (isa<ConstantPointerNull>(Arg))
      Arg = B.getInt64(0);
    if (Arg->getType()->isIntegerTy())
      Arg = B.CreateZExtOrTrunc(Arg, B.getInt64Ty());
    Code.add("push " + Code.value(Arg));
  }
  Code.call(Entry);
  Code.touchMemory();
  if (!Result->isVoidTy())
    Code.popResult();
  return makeOurs(Code.emit(B, Result));
}

CallInst *scc::callEntryPoint(IRBuilderBase &B, const EntryPoint &Entry, ArrayRef<Value *> Args) {
  FunctionCallee Callee = Entry.declareIn(*B.GetInsertBlock()->getModule());
  const FunctionType *Signature = Callee.getFunctionType();
  if ((Entry.Facts & SCC_POPS_ARGUMENTS && Args.empty()) ||
      Args.size() < Signature->getNumParams() ||
      (Args.size() > Signature->getNumParams() && !Signature->isVarArg()))
    report_fatal_error(Entry.Name + " cannot be called with these arguments");
  if (Entry.Facts & SCC_POPS_ARGUMENTS)
    return callFromAssembly(B, Entry, Args, Signature->getReturnType());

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
