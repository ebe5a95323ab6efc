// What a library call means for -fscc-uninitialized. Trackers tell the runtime which bytes it uses and
// writes, and DescribedMetadata tells the later passes that it writes no others.
#ifndef SCC_PASSES_UNWRITTEN_H
#define SCC_PASSES_UNWRITTEN_H

#include "LibcTable.h"

namespace scc::libc {

/// On a pointer to structs: their size, and then the offset and length of each run of padding.
inline constexpr llvm::StringLiteral PaddingAttribute = "scc-padding";

/// Whether this argument may be one that the function does not look at.
bool ignoresArgument(llvm::CallBase &Call, const Match &Found, unsigned Index);

/// Puts the trackers among the checks of \p Found, and marks the call.
void addTrackers(llvm::CallBase &Call, Match &Found, bool ReportsUses);

} // namespace scc::libc

#endif
