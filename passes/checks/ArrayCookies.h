// Under -fsanitize=address, guards the element count that `new T[n]` keeps before the array:
//
//   block: | count | T[0] | T[1] | ...          array[-1] is in the block, but is an error
//
// The count shares its granule with the array's start, so poisoning it would send every access to the
// array down the slow path. Instead a member access that goes below its base, and into the first
// bytes of an object, asks the runtime whether those are a count.
#ifndef SCC_PASSES_ARRAYCOOKIES_H
#define SCC_PASSES_ARRAYCOOKIES_H

#include "analysis/Accesses.h"

namespace llvm {
class Function;
} // namespace llvm

namespace scc {

/// Each has its base as its Origin.
llvm::SmallVector<Access> findAccessesNearCookies(llvm::Function &F, BaseFinder &Bases);

void checkAgainstCookie(const Access &A);

} // namespace scc

#endif
