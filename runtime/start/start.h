// The second half of start-up. The first, __scc_init, only reserves memory.
#ifndef SCC_START_H
#define SCC_START_H

#include "base/sys.h"

// Maps all of the range as the shadow is mapped, or none of it.
bool scc_reserve_exactly(struct scc_range range);

// Linked only with code that checks for uninitialised values.
SCC_OPTIONAL void scc_start_values(void);

// Finishes start-up once libc can be called. Any copy of the core may call it, at any time.
void scc_start(char **environment);

// Reads the options from the program and its environment.
void scc_load_options(char **environment);

// Lets this module's calls to libc go past the interceptors.
void scc_skip_interceptors(void);

// Registers this module's globals, and compares them with those of other modules.
void scc_start_globals(void);

// Warns if this module's process has no checked heap. Under verbosity=1, lists the module.
void scc_announce_module(void);

#endif
