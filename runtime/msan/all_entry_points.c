// What start/all_entry_points.c is for the other checks.
#include <scc/abi.h>

void __msan_init(void);
void __msan_unpoison(const volatile void *p, size_t size);

const void *const __scc_all_value_entry_points[] = {
    (const void *)__msan_init,
    (const void *)__msan_unpoison,
#define SCC_ENTRY(result, name, parameters, facts) (const void *)(name),
#include <scc/entry_points.def>
};
