// Calls into the runtime that are made only under a condition. They are built in line, so that the
// function keeps its blocks while it is analysed, and are moved to cold paths at the end.
#ifndef SCC_PASSES_RARECALLS_H
#define SCC_PASSES_RARECALLS_H

#include "llvm/IR/Instructions.h"

namespace scc::unwritten {

class RareCalls {
public:
  /// The calls follow each other. Where the condition does not hold, their results are 0.
  void add(llvm::Value *Condition, llvm::ArrayRef<llvm::CallInst *> Calls);
  /// For a call that is needed where \p Source is not 0, and that takes it as an argument.
  void addIfUnwritten(llvm::Value *Source, llvm::CallInst *Call);

  void moveOutOfLine(llvm::Function &F);

private:
  struct Group {
    llvm::Value *Condition;
    llvm::SmallVector<llvm::CallInst *, 2> Calls;
  };
  void mergeWithProducer(Group &Consumer);

  /// By their last calls.
  llvm::DenseMap<const llvm::Value *, Group> Groups;
};

/// Whether \p Later follows \p Earlier closely, with no change to memory in between.
bool seesSameMemory(const llvm::Instruction &Earlier, const llvm::Instruction &Later);

} // namespace scc::unwritten

#endif
