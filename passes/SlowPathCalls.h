// The calls that hand a failed comparison to the runtime. See runtime/include/scc/abi.h.
#ifndef SCC_PASSES_SLOWPATHCALLS_H
#define SCC_PASSES_SLOWPATHCALLS_H

#include "CheckPlan.h"
#include "Runtime.h"

namespace scc {

/// Judges each member of \p C, from a block that only runs when the comparison has failed.
void callSlowPath(Builder &B, const Check &C);

/// Whether fuseWithSlowPath can take \p C.
bool canFuse(const Check &C);

/// Replaces \p Failure with one piece of assembly that compares, and calls from out of line. That
/// spares the code generator two blocks for each check, which is most of what checks cost it.
void fuseWithSlowPath(Builder &B, const Check &C, llvm::Value *Failure);

} // namespace scc

#endif
