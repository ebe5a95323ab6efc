// The runtime's invariants. They are compiled, but only tested in a build that is configured with
// -DSCC_RUNTIME_ASSERTIONS=ON. libc's assert would not do, since the slow path may not call libc.
#ifndef SCC_ASSERTIONS_H
#define SCC_ASSERTIONS_H

#include "sys.h"

#ifndef SCC_ASSERTIONS
#define SCC_ASSERTIONS 0
#endif

#define SCC_QUOTE(text) #text
#define SCC_QUOTE_VALUE(macro) SCC_QUOTE(macro)

#define SCC_ASSERT(condition)                                                                      \
  (!SCC_ASSERTIONS || (condition) ? (void)0                                                        \
                                  : scc_die("assertion failed at " __FILE_NAME__                   \
                                            ":" SCC_QUOTE_VALUE(__LINE__) ": " #condition))

#endif
