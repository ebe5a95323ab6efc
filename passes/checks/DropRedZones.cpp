// drop-red-zones: lets each call of the slow path be four bytes shorter.
//
// A leaf function may keep values below its stack pointer, so a call from assembly has to step over that
// red zone. One that has no red zone, and is never inlined into one that has, need not.
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

PreservedAnalyses DropRedZonesPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  for (Function &F : make_filter_range(M, isChecked)) {
    if (!F.hasFnAttribute(Attribute::AlwaysInline)) {
      F.addFnAttr(Attribute::NoRedZone);
      F.addFnAttr(Attribute::NoInline);
    }
  }
  return PreservedAnalyses::all();
}
