// allow-shrink-wrapping: lets a function set its frame up only on the paths that need one.
//
//   define void @f() sanitize_address "scc-sealed"   becomes   noinline "scc-sealed"
//
// The code generator withholds that from functions with sanitize_address, for the sake of ASan's
// frame-pointer walk. Our reports go by the unwind tables. This is for code that is about to be
// compiled; should it be optimised again all the same, noinline keeps it out of unchecked callers.
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

PreservedAnalyses AllowShrinkWrappingPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  if (options::TrackOrigins > 1) // The stack of each store is found by frame pointers.
    return PreservedAnalyses::all();
  for (Function &F : M) {
    if (!F.hasFnAttribute(SealedAttribute) || F.getUWTableKind() != UWTableKind::Async ||
        F.hasOptNone() || F.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    F.removeFnAttr(Attribute::SanitizeAddress);
    F.addFnAttr(Attribute::NoInline);
  }
  return PreservedAnalyses::none();
}
