// Recognises the methods of standard containers that give an element, and works out from the members of
// libstdc++'s and libc++'s classes how to read a container's size.
#ifndef SCC_FRONTEND_CONTAINERS_H
#define SCC_FRONTEND_CONTAINERS_H

#include "passes/support/Annotations.h"

#include "clang/AST/DeclCXX.h"

namespace scc {

/// Nothing for any other function.
std::optional<annotation::Accessor> describeAccessor(const clang::FunctionDecl &Function);

} // namespace scc

#endif
