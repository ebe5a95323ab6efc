// What -fscc-uninitialized leaves in the code for the optimiser to carry along.
//
//   %garbage = call i64 @scc.unwritten.i64(ptr @bound)      the value of a new local, which unlike undef
//                                                           cannot be folded into anything
//   call void @scc.use.i32(i32 %x, i32 PURPOSE)             the source code depends on %x here
//
// Neither takes an address, so locals still move into registers.
#ifndef SCC_PASSES_MARKERS_H
#define SCC_PASSES_MARKERS_H

#include "support/Runtime.h"

namespace scc::unwritten {

/// On a load or a use: the name of the member that is read.
inline constexpr llvm::StringLiteral MemberMetadata = "scc.member";
/// On a load of a bool.
inline constexpr llvm::StringLiteral BoolMetadata = "scc.bool";
/// On a use: the name of the library function that makes it.
inline constexpr llvm::StringLiteral CalleeMetadata = "scc.callee";

/// Whether \p F's uses are reported. Its stores are noted in any case.
inline bool reportsUses(const llvm::Function &F) {
  return F.hasFnAttribute(llvm::Attribute::SanitizeMemory);
}

/// A scalar of at most 8 bytes.
bool isTracked(const llvm::Type *T);

/// \p Bound is the local's struct scc_bound.
llvm::Value *createGarbage(Builder &B, llvm::IntegerType *Type, llvm::Constant *Bound);
bool isGarbage(const llvm::Value *V);
/// The marker in \p V, if that is nothing but garbage. A memset's byte is spread by multiplying it.
llvm::CallInst *garbageIn(llvm::Value *V);

llvm::CallInst *createUse(Builder &B, llvm::Value *Used, unsigned Purpose);
bool isUse(const llvm::Value *V);

void setText(llvm::Instruction &I, llvm::StringRef Kind, llvm::StringRef Text);
llvm::StringRef textOf(const llvm::Instruction &I, llvm::StringRef Kind);
/// The same for the runtime, or null.
llvm::Constant *runtimeText(llvm::Instruction &I, llvm::StringRef Kind);

/// The pattern, as a value of a tracked type.
llvm::Constant *patternOf(llvm::Type *T);
/// Whether \p V, of any type that can be stored, may hold enough of the pattern to need a receipt.
llvm::Value *looksLikePattern(Builder &B, llvm::Value *V);

} // namespace scc::unwritten

#endif
