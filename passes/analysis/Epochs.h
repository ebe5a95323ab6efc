// Cuts a function into epochs: stretches in which no object can end. A check, or an end loaded from
// the shadow, holds at every point that it dominates in the same epoch.
//
//   p->a = 1;      checked
//   p->a += 2;     the same epoch, so no check
//   log("done");   a barrier: it may free p
//   p->a = 3;      a new epoch, so checked again
#ifndef SCC_PASSES_EPOCHS_H
#define SCC_PASSES_EPOCHS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace scc {

/// Knows which functions of a module cannot end an object of their caller's.
class Barriers {
public:
  explicit Barriers(llvm::Module &M);

  /// Whether \p I may end an object, or learn that another thread has.
  bool isBarrier(const llvm::Instruction &I) const;

private:
  llvm::DenseSet<const llvm::Function *> Harmless;
};

/// An epoch is named by what starts it: a barrier, or a block where different epochs meet.
using Epoch = const llvm::Value *;

class Epochs {
public:
  Epochs(llvm::Function &F, llvm::DominatorTree &Dominators, const Barriers &Known);

  Epoch onEntry(const llvm::BasicBlock *Block) const { return Bounds.lookup(Block).first; }
  /// Before the terminator, which may itself be a barrier.
  Epoch atTerminator(const llvm::BasicBlock *Block) const { return Bounds.lookup(Block).second; }

private:
  llvm::DenseMap<const llvm::BasicBlock *, std::pair<Epoch, Epoch>> Bounds;
};

} // namespace scc

#endif
