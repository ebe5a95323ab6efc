// A detour that is almost never taken, and that rejoins the code where it left.
//
//   ColdPath Path(Access);
//   Path.enterIf(Path.hot().CreateICmpSGT(Reach, End));
//   callRuntime(Path.cold(), ...);
#ifndef SCC_PASSES_COLDPATH_H
#define SCC_PASSES_COLDPATH_H

#include "Runtime.h"

namespace scc {

/// Makes \p Place the first instruction of a block that has one way in, if it is not already.
void splitBefore(llvm::Instruction *Place);

class ColdPath {
public:
  /// Rejoins before \p Place.
  explicit ColdPath(llvm::Instruction *Place);
  ~ColdPath();
  ColdPath(const ColdPath &) = delete;
  ColdPath &operator=(const ColdPath &) = delete;

  /// Builds the conditions, after those that have been tested so far.
  Builder &hot() { return Hot; }
  Builder &cold() { return Cold; }

  void enterIf(llvm::Value *Condition);
  /// Works out \p Second only where \p First holds.
  void enterIfBoth(llvm::Value *First, llvm::function_ref<llvm::Value *(Builder &)> Second);
  /// Leaves the detour early. \p Condition is built with cold().
  void leaveIf(llvm::Value *Condition);
  void leaveIfBoth(llvm::Value *First, llvm::function_ref<llvm::Value *(Builder &)> Second);

private:
  llvm::BasicBlock *addBlock();
  void branch(llvm::Value *Condition, llvm::BasicBlock *Unlikely);

  llvm::BasicBlock *Head, *Rest, *Detour;
  Builder Hot, Cold;
};

} // namespace scc

#endif
