// Writes one function's interceptor as C, from its entries in the table. For strnlen that is about:
//
//   long scc_intercept_strnlen(long a0, long a1) {
//     const char *const f = SCC_IN_LIBRARY("strnlen");
//     if (!scc_passes_string(a0, a1, 0))
//       __scc_libc_string(f, a0, a0, a1, 0);
//     SCC_TAIL return ((long (*)(long, long))SCC_NEXT(strnlen))(a0, a1);
//   }
//
// These are the checks that passes/libcalls puts around a call, with each pointer as its own base. Every
// integer and pointer is a `long`, since the ABI passes them all alike. runtime/interceptors/checking.h
// defines the words that the output uses.
#ifndef SCC_TOOLS_INTERCEPTOR_H
#define SCC_TOOLS_INTERCEPTOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace scc {

void writeInterceptor(llvm::raw_ostream &Out, llvm::StringRef Symbol);

} // namespace scc

#endif
