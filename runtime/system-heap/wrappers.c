// Where the allocator is linked into the executable, we cannot stand in for free. The linker's
// --wrap then shows us the calls that unchecked objects and static libraries make.
#include "blocks.h"

#include <scc/abi.h>

void __real_free(void *p);
void *__real_realloc(void *p, size_t size);
size_t __real_malloc_usable_size(void *p);

__attribute__((weak)) void __wrap_free(void *p) {
  __scc_unregister_heap(p);
  __attribute__((musttail)) return __real_free(p);
}

__attribute__((weak)) void *__wrap_realloc(void *p, size_t size) {
  __scc_unregister_heap(p);
  __attribute__((musttail)) return __real_realloc(p, size);
}

__attribute__((weak)) size_t __wrap_malloc_usable_size(void *p) {
  return scc_grant_usable_size(p, __real_malloc_usable_size(p));
}
