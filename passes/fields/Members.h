// The front-end plugin annotates array members of structs, so that their addresses arrive as
//   %name = call ptr @llvm.ptr.annotation(ptr %p, ptr @"scc.field:8:0:5::account.name", ...)
#ifndef SCC_PASSES_MEMBERS_H
#define SCC_PASSES_MEMBERS_H

#include "support/Annotations.h"

#include "llvm/IR/Instruction.h"

namespace scc {

/// Nothing unless \p Address is such a call.
std::optional<annotation::Member> memberAt(const llvm::Value &Address);

/// The same as -fscc-fields sees it. A last member is not flexible where its struct is part of another.
std::optional<annotation::Member> boundingMemberAt(const llvm::Value &Address);

llvm::SmallVector<llvm::Instruction *> findMemberAnnotations(llvm::Module &M);

/// They would stand in the optimiser's way.
void removeMemberAnnotations(llvm::Module &M);

} // namespace scc

#endif
