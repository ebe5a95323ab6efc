// The x86 intrinsics that touch memory and have no generic form, such as _mm256_maskload_epi32.
#ifndef SCC_PASSES_X86INTRINSICS_H
#define SCC_PASSES_X86INTRINSICS_H

#include "llvm/IR/Intrinsics.h"

namespace scc {

/// The intrinsics of one kind take their operands in the same order.
enum class X86Access {
  None,
  MaskedLoad,
  MaskedStore,
  MaskedByteStore,
  UnalignedLoad,
  Gather,
  Scatter
};

X86Access classifyX86(llvm::Intrinsic::ID Kind);

} // namespace scc

#endif
