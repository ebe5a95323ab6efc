// libFuzzer brings UBSan's runtime, which defines these two and would keep the callbacks to itself.
// The linker's --wrap sends them here first.
#include "heap/heap.h"
#include "shared/control.h"

#pragma weak scc_set_hooks

void __real___sanitizer_set_death_callback(void (*callback)(void)) __attribute__((weak));

SCC_EXPORT void __wrap___sanitizer_set_death_callback(void (*callback)(void)) {
  scc_control.callbacks.on_death = callback;
  if (__real___sanitizer_set_death_callback)
    __real___sanitizer_set_death_callback(callback);
}

SCC_EXPORT int __wrap___sanitizer_install_malloc_and_free_hooks(scc_malloc_hook_type *on_malloc,
                                                                scc_free_hook_type *on_free) {
  return scc_set_hooks && scc_set_hooks(on_malloc, on_free);
}
