#include "UnalignedAccesses.h"

#include "support/Runtime.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace scc;

/// Volatile, or the optimiser could fold away a faulty one, which it cannot do with the call.
static void replaceByAccess(CallBase &Call) {
  IRBuilder<> B(&Call);
  Value *Address = Call.getArgOperand(0);
  if (Call.getType()->isVoidTy())
    B.CreateAlignedStore(Call.getArgOperand(1), Address, Align(), /*isVolatile=*/true);
  else
    Call.replaceAllUsesWith(
        B.CreateAlignedLoad(Call.getType(), Address, Align(), /*isVolatile=*/true));
  Call.eraseFromParent();
}

static void replaceCalls(Module &M, const Twine &Name, FunctionType *Type) {
  Function *Callee = M.getFunction(Name.str());
  if (!Callee || !Callee->isDeclaration())
    return;
  for (Use &U : make_early_inc_range(Callee->uses()))
    if (auto *Call = dyn_cast<CallBase>(U.getUser()); Call && Call->isCallee(&U) &&
                                                      Call->getFunctionType() == Type &&
                                                      willBeChecked(*Call->getFunction()))
      replaceByAccess(isa<InvokeInst>(Call) ? *changeToCall(cast<InvokeInst>(Call)) : *Call);
}

void scc::inlineUnalignedAccesses(Module &M) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  for (const unsigned Bits : {16, 32, 64}) {
    Type *Word = Type::getIntNTy(M.getContext(), Bits);
    replaceCalls(M, "__sanitizer_unaligned_load" + Twine(Bits),
                 FunctionType::get(Word, {Pointer}, false));
    replaceCalls(M, "__sanitizer_unaligned_store" + Twine(Bits),
                 FunctionType::get(Type::getVoidTy(M.getContext()), {Pointer, Word}, false));
  }
}
