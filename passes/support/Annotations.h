// What the front-end plugin tells the passes. It travels as `annotate` attributes, the one channel
// from the AST to the IR that covers lambdas, globals and members and survives -save-temps.
#ifndef SCC_PASSES_ANNOTATIONS_H
#define SCC_PASSES_ANNOTATIONS_H

#include "llvm/ADT/StringRef.h"

namespace scc::annotation {

/// On a function or global with no_sanitize("address").
inline constexpr llvm::StringLiteral Exempt = "scc.exempt";

/// On a function with no_sanitize("memory").
inline constexpr llvm::StringLiteral MayUseUnwritten = "scc.may-use-unwritten";

/// On every function and global when there is an ignore list, since an annotation records its
/// source file. The name of a global's class follows.
inline constexpr llvm::StringLiteral Origin = "scc.origin:";

/// On a C function that no system header declares, and that so only shares a name with libc's.
inline constexpr llvm::StringLiteral Namesake = "scc.own";

/// On a C++ global that its file's initialiser constructs at run time.
inline constexpr llvm::StringLiteral Constructed = "scc.constructed";

/// On an array member that bounds its pointers. `SIZE:OFFSET:NAME` follows, with a `+` after the size
/// of a struct's last member.
inline constexpr llvm::StringLiteral Field = "scc.field:";

} // namespace scc::annotation

#endif
