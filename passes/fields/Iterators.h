// Follows an iterator from the call of begin() or end() that made it, for as long as nothing moves it.
#ifndef SCC_PASSES_ITERATORS_H
#define SCC_PASSES_ITERATORS_H

#include "llvm/IR/InstrTypes.h"

namespace scc {

/// The calls of `*` and `->` on the iterator that \p Source returns, and on its copies. None for a plain pointer.
llvm::SmallVector<llvm::CallBase *, 2> findDereferences(llvm::CallBase &Source);

/// The argument as which the result of \p End goes to a function such as std::find, which gives it back if it
/// finds nothing. Null if there is none, or if the iterator is more than a pointer.
llvm::Use *findSearchEndedBy(llvm::CallBase &End);

} // namespace scc

#endif
