// For a main in a shared library. An executable gets the process part's definition.
#include "arguments.h"

#include <scc/pool.h>

void *poolargvregister(int argc, char **argv) { return scc_register_arguments(argc, argv); }
