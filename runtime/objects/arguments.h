// The arguments and the environment, which stay where the kernel put them.
#ifndef SCC_ARGUMENTS_H
#define SCC_ARGUMENTS_H

#include "shared/object.h"

// What poolargvregister does.
void *scc_register_arguments(int argc, char **argv);

// Servers write their title over all the strings, from argv[0] on. Whether this access is that, or
// follows it.
bool scc_is_process_title(const struct scc_object *origin, uintptr_t address, size_t size,
                          bool writes);
// Makes all the strings one object.
void scc_join_argument_strings(void);

#endif
