// Compressors and hash functions call the sanitizers' unaligned loads and stores in their hottest loops,
// if they see a sanitizer. As plain accesses those are cheaper, and keep their base.
//
//   call i32 @__sanitizer_unaligned_load32(ptr %p)   becomes   load volatile i32, ptr %p, align 1
#ifndef SCC_PASSES_UNALIGNEDACCESSES_H
#define SCC_PASSES_UNALIGNEDACCESSES_H

namespace llvm {
class Module;
} // namespace llvm

namespace scc {

/// Only in checked functions. Elsewhere the runtime's definitions make the check.
void inlineUnalignedAccesses(llvm::Module &M);

} // namespace scc

#endif
