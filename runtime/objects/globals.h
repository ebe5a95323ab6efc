// Globals, as their modules' tables describe them.
#ifndef SCC_GLOBALS_H
#define SCC_GLOBALS_H

#include "shared/object.h"

#include <scc/abi.h>

// Walks this module's tables, from null to null.
const struct scc_global *scc_next_global(const struct scc_global *previous);

struct scc_object scc_object_of(const struct scc_global *descriptor);

// These two are only for a global that is unique or constructed.
const char *scc_file_of(const struct scc_global *descriptor);
// Where the loader has bound its name, which may be in another module.
uintptr_t scc_bound_address_of(const struct scc_global *descriptor);

void scc_register_global(const struct scc_global *descriptor);
// The caller holds the registry's lock.
void scc_unregister_global(const struct scc_global *descriptor);

#endif
