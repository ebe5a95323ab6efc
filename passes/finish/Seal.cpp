// seal: finishes a checked module, so that it can be optimised or compiled again but never
// instrumented twice.
//
//   define void @f() sanitize_address memory(read)   becomes   sanitize_address "scc-sealed"
//
// sanitize_address stays, so that link-time optimisation invents no loads. A module that needs the
// runtime also gets the stamp: a reference to a symbol that only this version's runtime defines.
#include "register/Freestanding.h"
#include "register/GlobalTables.h"
#include "support/AsmRegisters.h"
#include "support/Counter.h"
#include "support/GiveUps.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/stamp.h>

#define DEBUG_TYPE "seal"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumSealed, "Functions sealed");

/// A check reads the shadow, and may write it or end the program.
static void dropFalsePromises(Function &F) {
  AttributeMask Promises;
  for (auto Kind : {Attribute::Memory, Attribute::Speculatable, Attribute::WillReturn})
    Promises.addAttribute(Kind);
  F.removeFnAttrs(Promises);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledOperand() == &F)
      Call->removeFnAttrs(Promises);
}

static void stamp(Module &M) {
  auto *Symbol =
      cast<GlobalVariable>(M.getOrInsertGlobal(SCC_STAMP_SYMBOL, Type::getInt8Ty(M.getContext())));
  Symbol->setVisibility(GlobalValue::HiddenVisibility);
  auto *Reference = new GlobalVariable(M, Type::getInt64Ty(M.getContext()), /*isConstant=*/true,
                                       GlobalValue::PrivateLinkage, nullptr, "scc.stamp");
  Reference->setInitializer(createDistance(Reference, Symbol));
  exemptGlobal(*Reference);
  appendToUsed(M, Reference);
}

PreservedAnalyses SealPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  bool Any = false;
  for (Function &F : M) // Exempt functions too: the driver has given them all a frame pointer.
    if (asmNeedsFrameRegisters(F))
      giveUpFramePointer(F);
  for (Function &F : make_filter_range(M, isChecked)) {
    F.removeFnAttr(VectorReadsAttribute);
    F.addFnAttr(SealedAttribute);
    dropFalsePromises(F);
    Any = true;
    ++NumSealed;
  }
  emitGiveUps(M);
  // Bitcode that was sealed before keeps its stamp, which may be another version's.
  if (any_of(M, isEntryPoint) && !M.getNamedGlobal("scc.stamp"))
    options::Freestanding ? makeRuntimeOptional(M) : stamp(M);
  if (!Any)
    return PreservedAnalyses::none();

  LLVMContext &Context = M.getContext();
  if (!options::Explain.empty())
    defineOnce(M, "__scc_explainer", ConstantDataArray::getString(Context, options::Explain));
  if (!options::BuiltInOptions.empty())
    defineOnce(M, "__scc_built_in_options",
               ConstantDataArray::getString(Context, options::BuiltInOptions));
  if (options::ReplaceAsan && !options::UseAfterReturn)
    defineOnce(M, "__scc_may_detach",
               ConstantInt::get(Type::getInt8Ty(Context), options::UseAfterReturnByOption ? 1 : 0));
  return PreservedAnalyses::none();
}
