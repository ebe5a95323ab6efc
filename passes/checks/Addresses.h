// Rewrites a function's address arithmetic so that checks can trust it, and so that more of them are shared.
#ifndef SCC_PASSES_ADDRESSES_H
#define SCC_PASSES_ADDRESSES_H

namespace llvm {
class Function;
} // namespace llvm

namespace scc {

void normalizeAddresses(llvm::Function &F);

} // namespace scc

#endif
