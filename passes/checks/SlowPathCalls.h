// The calls that hand a failed comparison to the runtime. See runtime/include/scc/abi.h.
#ifndef SCC_PASSES_SLOWPATHCALLS_H
#define SCC_PASSES_SLOWPATHCALLS_H

#include "CheckPlan.h"
#include "support/Runtime.h"

namespace scc {

class Assembly;

/// Judges each member of \p C, from a block that only runs when the comparison has failed.
void judgeMembers(Builder &B, const Check &C);

/// Whether the slow path for \p M can be called from assembly, with its arguments pushed.
bool canPush(const Check &C, const Check::Member &M);

/// Whether the loop around \p C takes over the end that the slow path settles on.
bool carriesOn(const Check &C);

/// Follows a push of the anchor plus \p PushedOffset.
void pushSiteWord(Assembly &Code, const Check::Member &M, int64_t PushedOffset);

} // namespace scc

#endif
