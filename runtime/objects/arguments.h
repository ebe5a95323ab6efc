// The arguments and the environment, which stay where the kernel put them.
#ifndef SCC_ARGUMENTS_H
#define SCC_ARGUMENTS_H

#include "shared/object.h"

// What poolargvregister does.
void *scc_register_arguments(int argc, char **argv);

// Servers write their title over all the strings, from argv[0] on. If this access is that, or
// follows it, makes the strings one object and returns true.
bool scc_join_strings_for_title(const struct scc_object *origin, uintptr_t address, size_t size,
                                bool writes);

#endif
