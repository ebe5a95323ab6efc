// Counts the checks that a pass has to drop, by the reasons in <scc/give_ups.def>. The counts go into
// the object file, and from there with the runtime's own to scc-report.
#ifndef SCC_PASSES_GIVEUPS_H
#define SCC_PASSES_GIVEUPS_H

#include "llvm/IR/Function.h"

#include <scc/abi.h>

namespace scc {

void giveUp(llvm::Function &F, scc_give_up Reason);

/// Turns what has been counted in \p M into data.
void emitGiveUps(llvm::Module &M);

} // namespace scc

#endif
