// The symbol that all checked code refers to, for a shared library. An executable gets the definition
// in process/stamp.c first.
#include <scc/abi.h>
#include <scc/stamp.h>

__attribute__((weak)) void (*const scc_stamp)(void) __asm__(SCC_STAMP_SYMBOL) = __scc_init;
