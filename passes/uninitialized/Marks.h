// What the passes in this folder leave in the IR for each other.
#ifndef SCC_PASSES_MARKS_H
#define SCC_PASSES_MARKS_H

#include "support/Runtime.h"

namespace scc {

/// On a load: the member that it reads, as in "job.retries".
inline constexpr llvm::StringLiteral MemberMetadata = "scc.member";
/// On a load from a local: the struct scc_variable of the part that it reads.
inline constexpr llvm::StringLiteral VariableMetadata = "scc.variable";
/// On a local that is only loaded and stored whole. Its shadow lies beside it.
inline constexpr llvm::StringLiteral PrivateMetadata = "scc.private";
/// On a call of a known library function. The arguments that it depends on have been marked as uses.
inline constexpr llvm::StringLiteral LibraryMetadata = "scc.library";
/// On a call of a library function that writes only the objects that its arguments point into.
inline constexpr llvm::StringLiteral ConfinedMetadata = "scc.confined";

void setText(llvm::Instruction &I, llvm::StringRef Kind, llvm::StringRef Text);
llvm::StringRef textOf(const llvm::Instruction &I, llvm::StringRef Kind);

/// A struct scc_variable, for the part of \p Local at \p Offset.
llvm::Constant *describeVariable(llvm::AllocaInst &Local, uint64_t Offset, llvm::StringRef Member);
/// The name in one of those, or nothing if \p Description is not a constant one.
llvm::StringRef variableNameIn(const llvm::Value *Description);

/// What a variable holds before it is written. Unlike `undef`, the optimiser cannot make it anything else.
llvm::CallInst *createUnwritten(llvm::IRBuilderBase &B, llvm::Type *Type,
                                llvm::Constant *Description);
bool isUnwritten(const llvm::Value *V);

/// Says that a value is used at this point, which is ahead of the checks that would stumble over it.
struct UseMark {
  scc_purpose Purpose;
  llvm::StringRef Function;
};
void markUse(llvm::Instruction *Before, llvm::Value *V, UseMark Mark);
std::optional<UseMark> asUseMark(const llvm::Instruction &I);

/// Follows a call of an allocator with one that makes its block unwritten, unless it has one. Returns
/// whether \p Call is such a call.
bool markBlock(llvm::CallBase &Call);

/// What follows each start of the local's scope. Empty if that is the whole function.
llvm::SmallVector<llvm::Instruction *> scopeStartsOf(llvm::AllocaInst &Local);

/// Where code can go that runs right after \p Call has returned, and only then.
llvm::Instruction *placeAfter(llvm::CallBase &Call);

} // namespace scc

#endif
