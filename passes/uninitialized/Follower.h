// Follows the values of one function. Each kind of instruction first gets its probes (Probes.h), and
// leaves a closure that turns those into real code once LLVM's pass has run.
#ifndef SCC_PASSES_FOLLOWER_H
#define SCC_PASSES_FOLLOWER_H

#include "Marks.h"
#include "Probes.h"

#include "llvm/ADT/DenseSet.h"

#include <functional>

namespace scc {

class Follower {
public:
  explicit Follower(llvm::Function &F) : F(F) {}

  struct Use {
    Sink *Of;
    UseMark Mark;
    llvm::DebugLoc At;
    unsigned Stretch;
  };

  /// A load, which may take over the report of a use that is sure to follow.
  struct Load {
    Source *Of;
    unsigned Stretch;
    const Use *ReportsFor = nullptr;
  };

  void addUse(llvm::Value *V, llvm::Instruction *Before, UseMark Mark);
  Load &addLoad(Source &Of) { return Loads.emplace_back(&Of, Stretch); }
  /// What follows may not run just because what came before has.
  void endStretch() { ++Stretch; }
  void defer(std::function<void()> Lower) { Deferred.push_back(std::move(Lower)); }

  /// Just before LLVM's pass, and once its probes have been harvested. \p LowerPrologue goes first of all.
  void noteOriginals();
  void lower(llvm::function_ref<void()> LowerPrologue);

  llvm::Function &F;
  Probes Probing;

private:
  void dropRepeatedTests();
  void tidy();

  std::deque<Use> Uses;
  std::deque<Load> Loads;
  std::vector<std::function<void()>> Deferred;
  llvm::DenseSet<const llvm::Instruction *> Originals;
  unsigned Stretch = 0;
};

/// A block that runs before \p Place in the rare case that a condition holds.
class RarePath {
public:
  RarePath(llvm::Value *Condition, llvm::Instruction *Place, const llvm::DebugLoc &At);

  Builder &inside() { return Inside; }
  /// \p IfTaken on this path, and \p IfNot or 0 otherwise.
  llvm::Value *orElse(llvm::Value *IfTaken, llvm::Value *IfNot);
  llvm::Value *orZero(llvm::Value *IfTaken);

private:
  llvm::BasicBlock *Head;
  Builder Inside;
  llvm::BasicBlock *Rest;
};

/// Null for no text.
llvm::Value *textOrNull(Builder &B, llvm::StringRef Text);

} // namespace scc

#endif
