// Stores of some of a vector's lanes, which the vectoriser makes of `if (on[i]) out[i] = in[i]`. LLVM's pass
// stores their shadow. An unwritten lane also needs its witness, as after any other store:
//
//   masked.store(%v, %p, %on)   gets   for each lane in (%on & shadow(%v)) __scc_store_unwritten(%p + lane)
#ifndef SCC_PASSES_MASKEDSTORES_H
#define SCC_PASSES_MASKEDSTORES_H

#include "Follower.h"

namespace scc {

/// Turns AVX's masked stores into LLVM's own, which every version of its pass knows.
void generalizeMaskedStores(llvm::Function &F);

/// Does nothing for any other call.
void followMaskedStore(Follower &Values, llvm::CallBase &Call);

} // namespace scc

#endif
