// Globals, as their modules' tables describe them.
#ifndef SCC_GLOBALS_H
#define SCC_GLOBALS_H

#include <scc/abi.h>

void scc_register_global(const struct scc_global *row);

#endif
