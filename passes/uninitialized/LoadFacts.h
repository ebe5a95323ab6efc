// What the runtime must know of a load to weigh its bytes as evidence.
//
// Say a library has written one byte of a struct, and by chance that equals its witness. A load of the
// whole struct finds 8 bytes unchanged, yet they prove nothing about the one that the program then uses.
#ifndef SCC_PASSES_LOADFACTS_H
#define SCC_PASSES_LOADFACTS_H

#include <cstdint>

namespace llvm {
class LoadInst;
} // namespace llvm

namespace scc {

/// SCC_IS_USED_WHOLE, SCC_IS_COPIED or neither.
uint64_t factsOf(const llvm::LoadInst &Load);

} // namespace scc

#endif
