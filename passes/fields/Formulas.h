// Works out one of an Accessor's formulas (support/Annotations.h) for a container.
#ifndef SCC_PASSES_FORMULAS_H
#define SCC_PASSES_FORMULAS_H

#include "support/Runtime.h"

namespace scc {

/// Gives an i64 or a pointer, which is null for an empty formula. The loads are only checked if \p MayBeDead.
llvm::Value *evaluateFormula(Builder &B, llvm::StringRef Formula, llvm::Value *Container,
                             bool MayBeDead = false);

} // namespace scc

#endif
