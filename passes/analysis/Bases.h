// Finds the pointer that an address was computed from: its base.
//
// Address arithmetic is stripped back to a load, an argument, a call, a local or a global:
//
//   &a[i].x                             a
//   c ? a + i : b + j                   c ? a : b, a select that is added beside the first
//   p = a; while (...) p++;             a
//   p = a; while (...) p = c ? p + 1 : b;       p itself, as a second phi would cost a register
//
// Unoptimised code keeps pointers in variables, and each of those gets a companion that holds the base.
#ifndef SCC_PASSES_BASES_H
#define SCC_PASSES_BASES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace scc {

/// The pointer that \p V adds an offset to, or null.
llvm::Value *stepBack(llvm::Value *V);

/// Out of bounds, the flags of the GEPs that make \p Address would make it poison.
void dropWrapFlags(llvm::Value *Address);

/// The values that a phi or a select chooses between.
llvm::iterator_range<llvm::Use *> choicesOf(llvm::Instruction &Merge);

/// Whether \p V is a slot that is only ever loaded and stored whole, as a variable is at -O0.
bool isPlainVariable(const llvm::Value *V);

class BaseFinder {
public:
  /// Removes the unreachable blocks of \p F, where an instruction may be its own operand.
  explicit BaseFinder(llvm::Function &F);
  /// Removes the merged bases that nobody has used.
  ~BaseFinder();
  BaseFinder(const BaseFinder &) = delete;
  BaseFinder &operator=(const BaseFinder &) = delete;

  /// A value that is available wherever \p Pointer is. May add instructions, but no blocks.
  llvm::Value *baseOf(llvm::Value *Pointer);

  /// Whether a pointer that is stored in \p Slot keeps its base, and so does not escape.
  bool follows(const llvm::Value *Slot) const { return Variables.contains(Slot); }

  /// Whether \p Merge is a phi or a select that forgets the bases of its choices.
  bool forgetsBases(llvm::Instruction &Merge) const { return Forgetful.contains(&Merge); }

private:
  void findVariables(llvm::Function &F);
  void resolve(llvm::ArrayRef<llvm::Instruction *> Merges);
  void resolveComponent(llvm::ArrayRef<llvm::Instruction *> Component);
  llvm::Value *mergeBases(llvm::Instruction &Merge);
  llvm::Value *strip(llvm::Value *Pointer);
  llvm::Value *lookUp(llvm::Value *Pointer);
  void updateCompanions();

  llvm::DenseMap<llvm::Value *, llvm::Value *> Stripped, Bases;
  llvm::DenseSet<const llvm::Instruction *> Forgetful;
  /// The variables that may hold more than a base, and their companions once those are needed.
  llvm::DenseMap<const llvm::Value *, llvm::AllocaInst *> Variables;
  llvm::SmallVector<llvm::AllocaInst *> NewlyAccompanied;
  llvm::SmallVector<llvm::Instruction *> MergedBases;
};

} // namespace scc

#endif
