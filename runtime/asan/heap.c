// The leak check and the allocator's interface. A shared library has these only so that it links;
// the executable's are the ones that run, and a plain host has no heap of ours to ask.
#include "interface.h"

#include "heap/heap.h"
#include "heap/hooks.h"
#include "leaks/leaks.h"
#include "report/draft.h"

#include <stdio.h>

#pragma weak scc_add_heap_hooks
#pragma weak scc_add_leak_root
#pragma weak scc_bytes_in_use
#pragma weak scc_check_leaks_finally
#pragma weak scc_excuse_leak
#pragma weak scc_excuse_new_leaks
#pragma weak scc_find_block
#pragma weak scc_remove_leak_root
#pragma weak scc_report_leaks

SCC_INTERFACE void __lsan_disable(void) {
  if (scc_excuse_new_leaks)
    scc_excuse_new_leaks(1);
}

SCC_INTERFACE void __lsan_enable(void) {
  if (scc_excuse_new_leaks)
    scc_excuse_new_leaks(-1);
}

SCC_INTERFACE void __lsan_ignore_object(const void *p) {
  if (scc_excuse_leak)
    scc_excuse_leak(p);
}

SCC_INTERFACE void __lsan_register_root_region(const void *start, size_t size) {
  if (scc_add_leak_root)
    scc_add_leak_root(start, size);
}

SCC_INTERFACE void __lsan_unregister_root_region(const void *start, size_t size) {
  if (scc_remove_leak_root)
    scc_remove_leak_root(start, size);
}

SCC_INTERFACE int __lsan_do_recoverable_leak_check(void) {
  return scc_report_leaks && scc_report_leaks(&SCC_CALLER());
}

// This one takes the place of the check at exit.
SCC_INTERFACE void __lsan_do_leak_check(void) {
  if (scc_check_leaks_finally)
    scc_check_leaks_finally(&SCC_CALLER());
}

static struct scc_object live_block(const volatile void *p) {
  struct scc_object block;
  bool found = scc_find_block && scc_find_block((uintptr_t)p, &block) && block.state == SCC_LIVE &&
               (uintptr_t)p - block.start <= block.size;
  return found ? block : (struct scc_object){0};
}

SCC_INTERFACE int __sanitizer_get_ownership(const volatile void *p) {
  return p && live_block(p).start == (uintptr_t)p;
}

SCC_INTERFACE const void *__sanitizer_get_allocated_begin(const void *p) {
  return (const void *)live_block(p).start;
}

SCC_INTERFACE size_t __sanitizer_get_allocated_size(const volatile void *p) {
  return live_block(p).size;
}
SCC_INTERFACE size_t __sanitizer_get_allocated_size_fast(const volatile void *p) {
  return live_block(p).size;
}
SCC_INTERFACE size_t __sanitizer_get_estimated_allocated_size(size_t size) { return size; }

SCC_INTERFACE size_t __sanitizer_get_current_allocated_bytes(void) {
  return scc_bytes_in_use ? scc_bytes_in_use() : 0;
}

SCC_INTERFACE size_t __sanitizer_get_heap_size(void) {
  return __sanitizer_get_current_allocated_bytes();
}
SCC_INTERFACE size_t __sanitizer_get_free_bytes(void) { return 0; }
SCC_INTERFACE size_t __sanitizer_get_unmapped_bytes(void) { return 0; }
SCC_INTERFACE void __sanitizer_purge_allocator(void) {}

SCC_INTERFACE int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *)) {
  return scc_add_heap_hooks ? scc_add_heap_hooks((struct scc_heap_hooks){on_malloc, on_free, 0})
                            : 0;
}
