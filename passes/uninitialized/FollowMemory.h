// Keeps the value shadow up at each access. The usual case, a shadow of 0, takes no call:
//
//   %v = load i32, ptr %p   gets   %s = load i32, ptr shadow(%p);  if (%s) __scc_load_unwritten(%p, 4)
//   store i32 %v, ptr %q    gets   store i32 %s, ptr shadow(%q);   if (%s) __scc_store_unwritten(%q, 4)
#ifndef SCC_PASSES_FOLLOWMEMORY_H
#define SCC_PASSES_FOLLOWMEMORY_H

#include "Follower.h"

namespace llvm {
class MemIntrinsic;
} // namespace llvm

namespace scc {

class MemoryFollower {
public:
  /// Before any probe is placed.
  explicit MemoryFollower(Follower &Values);

  /// Returns false if \p I is left to LLVM's pass, or is no access.
  bool follow(llvm::Instruction &I);

private:
  struct Slots {
    llvm::AllocaInst *Shadow, *Origin;
  };
  Slots slotsOf(llvm::AllocaInst &Local);
  void beginPrivate(llvm::AllocaInst &Local);
  void followUnwritten(llvm::CallInst &Call);
  void followLoad(llvm::LoadInst &Load, uint64_t LoadFacts);
  void followStore(llvm::StoreInst &Store);
  void followUpdate(llvm::Instruction &Update, llvm::Type *Of);
  void followBulk(llvm::MemIntrinsic &Bulk);

  Follower &Values;
  llvm::DenseMap<const llvm::Instruction *, uint64_t> Facts;
  llvm::DenseMap<const llvm::AllocaInst *, Slots> Private;
};

} // namespace scc

#endif
