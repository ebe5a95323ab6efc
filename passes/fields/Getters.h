// Gets an index checked that a function of the program's turns into a reference, and returns.
#ifndef SCC_PASSES_GETTERS_H
#define SCC_PASSES_GETTERS_H

#include "ElementUses.h"

namespace scc {

class Getters {
public:
  Getters() = default;
  /// The checks must have been added by then.
  ~Getters();
  Getters(const Getters &) = delete;
  Getters &operator=(const Getters &) = delete;

  /// May add functions to the end of the module, which need the same.
  void addCallsOfCopies(llvm::Function &F, ElementUses &Uses);

private:
  bool hasNoEffect(const llvm::Function &F);
  bool leadsToElement(const llvm::Value *Pointer);
  bool isGetter(const llvm::Function &F);
  llvm::Function &copyOf(llvm::Function &Getter, unsigned Use);

  llvm::DenseMap<const llvm::Function *, bool> Harmless, Answers;
  llvm::DenseMap<std::pair<const llvm::Function *, unsigned>, llvm::Function *> Copies;
  /// The accesses that stand for the caller's in the copies, until those have their checks.
  llvm::SmallVector<llvm::Instruction *> StandIns;
};

} // namespace scc

#endif
