#include "Runtime.h"

#include "llvm/IR/Module.h"

using namespace llvm;

bool scc::isChecked(const Function &F) {
  return !F.isDeclarationForLinker() && F.hasFnAttribute(Attribute::SanitizeAddress);
}

CallInst *scc::callRuntime(IRBuilderBase &B, StringRef Name, Type *Result, ArrayRef<Value *> Args,
                           CallingConv::ID Convention) {
  Module &M = *B.GetInsertBlock()->getModule();
  SmallVector<Type *, 6> Parameters;
  for (Value *Arg : Args)
    Parameters.push_back(Arg->getType());
  FunctionCallee Callee = M.getOrInsertFunction(Name, FunctionType::get(Result, Parameters, false));
  if (auto *F = dyn_cast<Function>(Callee.getCallee()); F && F->isDeclaration()) {
    F->setVisibility(GlobalValue::HiddenVisibility);
    F->setCallingConv(Convention);
    F->setDoesNotThrow();
  }
  CallInst *Call = B.CreateCall(Callee, Args);
  Call->setCallingConv(Convention);
  // A report names the line of the call, so two calls must never be folded into one.
  Call->setCannotMerge();
  return markAsOurs(Call);
}

GlobalVariable *scc::createRuntimeString(Module &M, StringRef Text) {
  Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
  auto *String = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Bytes, "scc.name");
  String->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  String->setAlignment(Align(1));
  exemptGlobal(*String);
  return String;
}

void scc::exemptGlobal(GlobalVariable &Global) { Global.setNoSanitizeMetadata(); }
