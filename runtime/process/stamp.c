// The symbol that all checked code refers to. Another tool's link takes from our archives only the files
// that are referred to, and by way of this one it takes the whole process part.
#include <scc/abi.h>
#include <scc/stamp.h>

void *(*const scc_stamp)(int, char **)__asm__(SCC_STAMP_SYMBOL) = poolargvregister;
