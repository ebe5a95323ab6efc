// Says which array members of structs bound what is made from them.
#ifndef SCC_FRONTEND_MEMBERS_H
#define SCC_FRONTEND_MEMBERS_H

#include "passes/support/Annotations.h"

#include "clang/AST/Decl.h"

namespace scc {

/// Nothing for a member that is no array, or that can give no bound.
std::optional<annotation::Member> describeMember(const clang::FieldDecl &Field);

/// The last member of the struct that \p Field holds, if something follows that struct here. The program
/// then shows that it does not mean that member to be flexible.
clang::FieldDecl *findArrayEndedBy(const clang::FieldDecl &Field);

} // namespace scc

#endif
