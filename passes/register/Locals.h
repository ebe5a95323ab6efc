// What reg-stack and reg-byval-args share: which locals need registering, and how they are laid out.
#ifndef SCC_PASSES_LOCALS_H
#define SCC_PASSES_LOCALS_H

#include "support/Runtime.h"

namespace llvm {
class IntrinsicInst;
} // namespace llvm

namespace scc {

struct LocalUses {
  /// Some access may have another base than the local itself, and will need the shadow.
  bool Escapes = false;
  /// Its address may be kept somewhere, and used after its function has returned.
  bool MayBeKept = false;
  /// Some access with the local as its base may run outside its scope.
  bool MayBeDead = false;
  llvm::SmallVector<llvm::IntrinsicInst *, 2> Starts, Ends;

  /// Otherwise a constant bound checks every access, and the runtime need not know the local.
  bool needsRegistering() const { return Escapes || MayBeDead; }
};

LocalUses findUses(llvm::Value &Local);

/// The room before a local: its tag's granule, or more to keep its alignment.
uint64_t marginFor(llvm::Align Alignment);

/// The address in \p Room, a new alloca, from which a local and what precedes it are laid out. Unless
/// \p MayRealign lets the code generator align the frame, the alloca is enlarged and aligned by hand.
llvm::Value *alignRoom(Builder &B, llvm::AllocaInst &Room, llvm::Align Alignment, bool MayRealign);

/// The tag of a local of the function that \p B is in. See runtime/include/scc/abi.h.
llvm::Value *createTag(Builder &B, llvm::StringRef Name, uint64_t Size = UINT64_MAX);
/// The same, given its struct scc_bound.
llvm::Value *createTag(Builder &B, llvm::Constant *Bound);

/// The instructions before which the function's locals end.
llvm::SmallVector<llvm::Instruction *> findExits(llvm::Function &F);

/// Notes that \p I ends a local, so that no check from before it is relied on.
void noteEnding(llvm::Instruction &I);

/// Gives \p B the best location for the declaration of \p Local.
void locateAtDeclaration(Builder &B, llvm::Value &Local);

} // namespace scc

#endif
