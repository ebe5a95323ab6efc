// tag-vector-reads: notes the functions whose source reads whole aligned vectors, as xz's CRC does
// across the ends of its buffer. The vectoriser's loads get no such licence, and nor does any
// under -fsanitize=address, where such functions are exempted by an attribute.
//
// `prepare` runs it, and it runs again between the inliner and the vectoriser. The tag is on the
// function because the optimiser drops metadata when it merges two loads.
#include "analysis/Accesses.h"
#include "support/Counter.h"
#include "support/Options.h"
#include "support/Pipeline.h"
#include "support/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "tag-vector-reads"

using namespace llvm;
using namespace scc;

SCC_COUNTER(NumTagged, "Functions with aligned vector reads in their source");

PreservedAnalyses TagVectorReadsPass::run(Module &M, ModuleAnalysisManager & /*Analyses*/) {
  if (options::ReplaceAsan)
    return PreservedAnalyses::all();
  for (Function &F : make_filter_range(M, isChecked)) {
    if (!F.hasFnAttribute(VectorReadsAttribute) && any_of(instructions(F), isAlignedVectorRead)) {
      F.addFnAttr(VectorReadsAttribute);
      ++NumTagged;
    }
  }
  return PreservedAnalyses::all();
}
