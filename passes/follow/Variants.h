// A variant of a function takes hidden arguments beside some of its pointers, and may return one beside
// its result.
//
//   define ptr @find(ptr %table)     gets     define {ptr, ptr} @find.scc.bases.0r(ptr %table, ptr %hidden)
//
// A function whose calls are all in sight is changed in place. Any other keeps its signature, and its
// variant is a copy. If the linker or the loader may put another function in its place, a call goes to
// the variant only after it has compared the two addresses.
//
// Under link-time optimisation each function that other files can call exports a variant, and the linker
// drops those that none does. A caller refers to it weakly, so it needs no pass in the linker, and it
// mixes with files that were built in any other way.
#ifndef SCC_PASSES_VARIANTS_H
#define SCC_PASSES_VARIANTS_H

#include "llvm/IR/InstrTypes.h"

namespace scc {

class PointerFlow;

bool mayHaveVariant(const llvm::Function &F);
bool mayExportVariant(const llvm::Function &F);
/// For a declaration.
bool mayHaveExportedVariant(const llvm::Function &F);
bool mayFollow(const llvm::Argument &Parameter);

struct VariantKind {
  /// Part of a variant's name. It is also an attribute, on each parameter and argument that has hidden
  /// ones, whose value is the position of the first. On a result it has no value.
  llvm::StringLiteral Name;
  unsigned HiddenPerPointer;
  bool CrossesModules = false;
};

/// Gives carriers hidden arguments, as pointers that are left poison. A hidden result is left poison too,
/// and each call that gets one is followed by the extractvalue of its first element.
void makeVariants(llvm::Module &M, const PointerFlow &Flow, const VariantKind &Kind);

/// The position of the first hidden argument for the parameter \p Index, if it has any.
std::optional<unsigned> hiddenPosition(const llvm::AttributeList &Attributes, unsigned Index,
                                       const VariantKind &Kind);

} // namespace scc

#endif
