// The second half of keep-unchecked-forms, for when the module has been instrumented.
#ifndef SCC_PASSES_FREESTANDING_H
#define SCC_PASSES_FREESTANDING_H

namespace llvm {
class Module;
} // namespace llvm

namespace scc {

/// Lets \p M link without the runtime. Start-up compares its stamp, since the linker cannot.
void makeRuntimeOptional(llvm::Module &M);

} // namespace scc

#endif
