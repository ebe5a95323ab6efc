// Takes all of the core from its archive, for code that refers to it only weakly (see
// passes/register/Freestanding.cpp).
#define SCC_WITHOUT_VALUES
#include <scc/abi.h>
#include <scc/stamp.h>

extern const char scc_stamp __asm__(SCC_STAMP_SYMBOL);

const void *const __scc_all_entry_points[] = {
    &scc_stamp,
#define SCC_ENTRY(result, name, parameters, facts) (const void *)(name),
#include <scc/entry_points.def>
};
