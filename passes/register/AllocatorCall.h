// Tells the runtime what one call of an allocator does, as its description says.
#ifndef SCC_PASSES_ALLOCATORCALL_H
#define SCC_PASSES_ALLOCATORCALL_H

#include "Allocators.h"

#include "llvm/IR/InstrTypes.h"

namespace scc {

/// Returns what is wrong with describing \p Call by \p Described, or nothing.
std::string findMismatch(const Allocator &Described, const llvm::CallBase &Call);

/// \p OnSystemHeap makes the objects heap blocks, and not pooled ones.
void hookAllocatorCall(const Allocator &Described, llvm::CallBase &Call, bool OnSystemHeap);

} // namespace scc

#endif
