// One-line messages that are not reports: what is checked in this process, and what is not.
#ifndef SCC_NOTICES_H
#define SCC_NOTICES_H

#include <stddef.h>

// Prints "scc-clang: " and its arguments, which are strings, as one line of stderr. Uses no libc.
#define SCC_SAY(...) scc_say((const char *const[]){__VA_ARGS__, 0})
void scc_say(const char *const parts[]);

// The same, and then exits with status 1.
#define SCC_FAIL(...) scc_fail((const char *const[]){__VA_ARGS__, 0})
_Noreturn void scc_fail(const char *const parts[]);

// Says that the process sleeps, and does so, unless `seconds` is 0. `when` ends that line.
void scc_wait_for_debugger(size_t seconds, const char *when);

// Under verbosity=1, called for each pooled object with the registry locked. `name` may be null.
void scc_announce_pool(const char *name);

#endif
