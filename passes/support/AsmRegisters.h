// Inline assembly may need the very registers that our additions to a frame would take: rbp for a
// frame pointer or a local that is aligned to a granule, and rbx as well if there is a VLA beside it.
#ifndef SCC_PASSES_ASMREGISTERS_H
#define SCC_PASSES_ASMREGISTERS_H

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace scc {

/// Whether the program's assembly in \p F names one of those registers, or may need all there are.
bool asmNeedsFrameRegisters(const llvm::Function &F);

/// Whether some assembly has \p Local, or a part of it, as a memory operand.
bool isAsmMemoryOperand(const llvm::Value &Local);

/// Leaves rbp to the register allocator, as clang does when it optimises.
void giveUpFramePointer(llvm::Function &F);

} // namespace scc

#endif
