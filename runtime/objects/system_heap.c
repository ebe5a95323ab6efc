// Call sites under -fscc-heap=system. They do nothing unless the executable was linked for that,
// since only then is every free seen.
#include "shared/control.h"

#include <scc/abi.h>

void __scc_register_heap(void *p, size_t size) {
  if (p && scc_control.services.register_block)
    scc_control.services.register_block(p, size, &SCC_CALLER());
}

static size_t unregister(void *p, bool is_deleted) {
  return p && scc_control.services.unregister_block
             ? scc_control.services.unregister_block(p, is_deleted)
             : SIZE_MAX;
}

size_t __scc_suspend_heap(void *p) { return unregister(p, false); }

void __scc_unregister_heap(void *p) { unregister(p, false); }

void __scc_delete_heap(void *p) { unregister(p, true); }

void __scc_note_own_allocator(void) {
  if (!scc_control.has_own_allocator)
    scc_control.has_own_allocator = true;
}

void __scc_reregister_heap(void *new_p, void *old_p, size_t size, size_t old_size) {
  bool failed = !new_p && size;
  void *p = failed ? old_p : new_p;
  size = failed ? old_size : size;
  if (p && size != SIZE_MAX && scc_control.services.register_block)
    scc_control.services.register_block(p, size, &SCC_CALLER());
}
