// An index check compares an index with the number of elements. It is made before the optimiser, which
// forgets about members and containers, and goes through it as one call:
//
//   %fits = icmp ult i64 %index, %count
//   call void @scc.check_index(i1 %fits, ptr %start, i64 %index, i64 %count, ...)
//
// The optimiser can fold the comparison, and sees no branch and no effect on the program's memory.
#ifndef SCC_PASSES_INDEXCHECKS_H
#define SCC_PASSES_INDEXCHECKS_H

#include "support/Runtime.h"

namespace scc {

struct IndexCheck {
  /// The call's arguments.
  enum Operand : uint8_t { FitsAt, StartAt, IndexAt, CountAt, SpareAt, UseAt, ElementAt };

  /// The first element, or null.
  llvm::Value *Start;
  llvm::Value *Index;
  llvm::Value *Count;
  /// A struct scc_bound, with the size of an element and the name of the whole.
  llvm::Constant *Element;
  /// How many more may be used than are counted: 1 for a string.
  unsigned Spare = 0;

  llvm::Value *fits(Builder &B) const;
  void emit(Builder &B, unsigned Use) const;
};

/// Null for any other instruction.
llvm::CallInst *asIndexCheck(llvm::Instruction &I);

/// Whether \p M may have any.
bool hasIndexChecks(const llvm::Module &M);

} // namespace scc

#endif
