// Finds the entries of the tables (LibcTable.def and CxxTable.def) by name. It knows nothing of IR, since
// the program that writes the interceptors (tools/interceptors) is built from it too.
#ifndef SCC_PASSES_LIBCINDEX_H
#define SCC_PASSES_LIBCINDEX_H

#include "LibcEntry.h"

namespace scc::libc {

/// The entries that list \p Name. C++ names look like "std::string::append".
llvm::SmallVector<const Entry *, 2> entriesNamed(llvm::StringRef Name);

/// Those of the mem and str functions.
llvm::ArrayRef<const Entry *> primitiveEntries();

/// Whether a `harmless` line lists \p Symbol.
bool isHarmless(llvm::StringRef Symbol);
/// The same for a `confined` line.
bool isConfined(llvm::StringRef Symbol);

/// Turns `__NAME_chk` into NAME, and says whether it did.
bool consumeFortified(llvm::StringRef &Symbol);

/// The name that the source most likely used, where a header chose a variant for it.
llvm::StringRef nameInSource(llvm::StringRef Name);

/// Whether a dynamic executable defines \p Symbol, to see the calls that unchecked code makes.
bool isIntercepted(llvm::StringRef Symbol);
std::vector<std::string> interceptedSymbols();

} // namespace scc::libc

#endif
