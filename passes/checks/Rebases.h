// Finds where the distance between two pointers becomes an offset, as in `p += new - old`.
//
// That is how programs move a pointer into a copy of its object, and the next access through `p`
// would look like a jump. So if the two lie in different objects, the runtime marks both.
#ifndef SCC_PASSES_REBASES_H
#define SCC_PASSES_REBASES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace scc {

class BaseFinder;

struct Rebase {
  llvm::Instruction *At;
  llvm::Value *To, *From;
};

/// Leaves out the distances between two pointers with one base.
llvm::SmallVector<Rebase> findRebases(llvm::Function &F, BaseFinder &Bases);

} // namespace scc

#endif
