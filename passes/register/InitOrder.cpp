// check-init-order: lets the runtime catch a C++ initialiser that uses a global of another file
// before that is constructed.
//
//   define internal void @_GLOBAL__sub_I_a.cpp() {
//     call void @__scc_begin_initializers(ptr @scc.file)     ; inserted
//     call void @__cxx_global_var_init()
//     call void @__scc_end_initializers()                    ; inserted
//
// Between the two calls, and only if an option asks for it, the shadow rejects such globals. So an
// access to one must go by the shadow, as must one to any global that is only declared here. LLVM's
// sanitize_address_dyninit says which those are.
#include "GlobalTables.h"
#include "analysis/Objects.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/Module.h"

#define DEBUG_TYPE "check-init-order"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumInitializers, "Initialisers announced to the runtime");

/// The functions that clang has made to construct globals.
static SmallVector<Function *> findInitializers(Module &M) {
  SmallVector<Function *> Found;
  const GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  if (!List || !List->hasInitializer())
    return Found;
  for (Value *Entry : List->getInitializer()->operands())
    if (auto *F = dyn_cast<Function>(cast<Constant>(Entry)->getAggregateElement(1U));
        F && isChecked(*F) &&
        (F->getName().starts_with("_GLOBAL__") ||
         F->getName().starts_with("__cxx_global_var_init")))
      Found.push_back(F);
  return Found;
}

static void announce(Function &Initializer) {
  Builder B(gatherStaticAllocas(Initializer));
  callRuntime(B, runtime::__scc_begin_initializers, {fileNameOf(*Initializer.getParent())});
  for (BasicBlock &Block : Initializer) {
    if (isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      callRuntime(B, runtime::__scc_end_initializers);
    }
  }
  ++NumInitializers;
}

PreservedAnalyses CheckInitOrderPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  const SmallVector<Function *> Initializers = findInitializers(M);
  for (Function *F : Initializers)
    announce(*F);

  // C code seldom reads a C++ global, so it only pays for this under -fsanitize=address.
  const bool MayReadOthers = options::ReplaceAsan || !Initializers.empty() || isCxx(M);
  for (GlobalVariable &Global : M.globals()) {
    if (Global.isDeclaration() && MayReadOthers && !Global.getValueType()->isAggregateType() &&
        !Global.isThreadLocal())
      setConstructedAtRunTime(Global, true);
    // The optimiser may have done the initialisers' work.
    else if (isConstructedAtRunTime(Global) && (Initializers.empty() || Global.isConstant()))
      setConstructedAtRunTime(Global, false);
  }
  return PreservedAnalyses::none();
}
