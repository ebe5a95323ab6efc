// Masked words. A hash function reads the last bytes of its key as one aligned word, which cannot
// cross into another page, and discards the rest:
//
//   switch (length) { case 3: return *word & 0xffffff; default: return *word; }
//
// Only the bytes that are used have to be in the object. The optimiser leaves one load above that
// switch, so the load is checked for the bytes that every path uses, and each use for what it adds.
// The licence is withheld under -fsanitize=address, since such functions then read byte by byte.
#ifndef SCC_PASSES_MASKEDWORDS_H
#define SCC_PASSES_MASKEDWORDS_H

#include "Accesses.h"

#include <cstdint>

namespace llvm {
class DominatorTree;
class Function;
class LoadInst;
} // namespace llvm

namespace scc {

class Barriers;
class Epochs;

/// How many bytes \p Load must find in its object on every path: all, unless it is a masked word.
uint64_t bytesAlwaysUsed(llvm::LoadInst &Load);

/// The accesses for the bytes of \p Load that only some paths use, or that a variable mask keeps.
void findLaterAccesses(llvm::LoadInst &Load, const llvm::DominatorTree &Dominators,
                       const Epochs &Periods, const Barriers &Known,
                       llvm::SmallVectorImpl<Access> &Found);

/// In `word = *p; word &= mask;` unoptimised code hides the mask behind a variable. This hands the
/// values of such variables straight to their uses, and keeps the stores for a debugger.
void exposeMaskedWords(llvm::Function &F);

} // namespace scc

#endif
