// Lists what an instruction does with addresses. A load is one read, a memcpy is a read and a write,
// and a gather is a read for each lane. `store ptr %p, ptr %q` writes at %q, and lets %p escape.
#ifndef SCC_PASSES_ACCESSES_H
#define SCC_PASSES_ACCESSES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace scc {

class BaseFinder;

struct Access {
  /// The check goes before this, and reports name its line.
  llvm::Instruction *At;
  llvm::Value *Address;
  /// An i64. It is 0 for an escape.
  llvm::Value *Size;
  /// SCC_READ, SCC_ESCAPE and so on.
  unsigned Use;
  /// What the address was computed from, where its own operands do not show that.
  llvm::Value *Origin = nullptr;

  /// The use as the runtime is told it.
  [[nodiscard]] unsigned reportedUse() const;
};

bool isAlignedVectorRead(const llvm::Instruction &I);

/// Whether \p I is a load or store that is known to be of a member of a struct.
bool accessesMember(const llvm::Instruction &I);

// Both may insert instructions before \p I, to work out the lanes of a vector.

/// Loads, stores, atomics, memory intrinsics, by-value arguments, masked and gathered vectors.
void findAccesses(llvm::Instruction &I, llvm::SmallVectorImpl<Access> &Found);

/// The pointers that \p I takes out of reach of their bases.
void findEscapes(llvm::Instruction &I, BaseFinder &Bases, llvm::SmallVectorImpl<Access> &Found);

/// One lane of a vector of pointers. Its offset stays a GEP, so that its base can be found.
llvm::Value *extractPointer(llvm::Instruction &Before, llvm::Value *Pointers, unsigned Lane);

} // namespace scc

#endif
