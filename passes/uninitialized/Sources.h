// Works out, as the program runs, whether a value in a register was never written. Its *source* is a number
// that is 0 if it was, and otherwise says where it came from.
//
//   %a = load i32, ptr %p            0 unless %a looks like the pattern; then the runtime is asked
//   %b = add i32 %a, %x              that of %a or of %x
//   %c = select i1 %f, %b, i32 0     that of the choice
//   %d = or i32 %a, 1                0: this may be setting a bit-field, so it counts as written
//
// Parameters and results get theirs from the other side of the call, by way of the runtime.
#ifndef SCC_PASSES_SOURCES_H
#define SCC_PASSES_SOURCES_H

#include "RareCalls.h"
#include "support/Runtime.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"

namespace scc::unwritten {

/// Whether a short look shows that \p V can have no source.
bool isSurelyWritten(llvm::Value *V);

class Sources {
public:
  Sources(llvm::Function &F, RareCalls &Rare);

  /// Notes that the program stops at \p Place if \p V has a source. False if there is no need, since it has
  /// none or would have stopped before. Places must come in the preorder of the dominator tree.
  bool stopAt(llvm::Instruction &Place, llvm::Value *V);
  /// Asks for the source of an operand. False if it has none.
  bool need(const llvm::Use &Operand);
  /// Comes after all that is asked for.
  void emit();
  llvm::Value *of(const llvm::Value *V) const { return Emitted.lookup(V); }

  /// Whether \p Address is a variable whose source is kept beside it, and not in its value.
  bool isVariable(const llvm::Value *Address) const { return Variables.contains(Address); }
  const llvm::DominatorTree &dominators() const { return Dominators; }

private:
  void findSuspects();
  bool isOpen(const llvm::Use &Operand) const;
  llvm::Value *ofOperand(const llvm::Use &Operand) const;
  llvm::Value *compute(llvm::Instruction &I);
  llvm::Value *ofLoad(llvm::LoadInst &Load, uint64_t Offset, llvm::Type *Piece);
  llvm::Value *ofResult(llvm::CallBase &Call);
  void takeParameters();

  llvm::Function &F;
  RareCalls &Rare;
  llvm::DominatorTree Dominators;
  /// With the slots for their sources, once those are needed.
  llvm::DenseMap<const llvm::Value *, llvm::AllocaInst *> Variables;
  /// The values, and the variables, that may have a source.
  llvm::DenseSet<const llvm::Value *> Suspects, Needed;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const llvm::Instruction *, 1>> Stops;
  llvm::DenseSet<const llvm::Use *> OpenOperands;
  llvm::SmallVector<llvm::Value *> Pending;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Emitted;
};

} // namespace scc::unwritten

#endif
