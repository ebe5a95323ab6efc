// Checks the calls that unchecked code makes to the functions that LibcTable.def has `intercepted`.
//
// The executable defines each of them as a stub, which jumps to wherever its route says:
//
//   libz.so: call memcpy  ->  stub  ->  scc_intercept_memcpy  ->  libc's memcpy
//
// The stub goes straight to the next definition until the process has started, and for good if that
// is not libc's: a function that only shares the name may take any arguments. Checked code has made
// its own checks, and calls past the stubs (see start/direct_calls.c).
#ifndef SCC_INTERCEPTORS_H
#define SCC_INTERCEPTORS_H

#include "base/sys.h"

// Puts the checks in place. The shadow and the options must be ready. A static program has none.
SCC_OPTIONAL void scc_start_interceptors(void);

#endif
