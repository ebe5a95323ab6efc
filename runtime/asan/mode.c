// Nothing refers to this file, so it is linked only where the whole archive is: into executables.
// It connects the hooks that a program may define for ASan.
#include "interface.h"

#include "heap/hooks.h"

#include <dlfcn.h>
#include <elf.h>

#pragma weak scc_add_heap_hooks // Absent under -fscc-heap=system.
#pragma weak __asan_on_error
#pragma weak __sanitizer_free_hook
#pragma weak __sanitizer_ignore_free_hook
#pragma weak __sanitizer_malloc_hook
#pragma weak __sanitizer_report_error_summary // Or the compiler takes it to differ from ours.
__attribute__((weak)) void __sanitizer_on_print(const char *text);

// UBSan's runtime has defaults for these hooks, which must not count: a malloc hook costs the heap
// its fast paths. They are weak and come first in the link, so any other definition is a strong one.
static bool is_programs(const void *hook) {
  Dl_info place;
  void *symbol = 0;
  if (hook && scc_has_ubsan() && dladdr1(hook, &place, &symbol, RTLD_DL_SYMENT) && symbol)
    return ELF64_ST_BIND(((const Elf64_Sym *)symbol)->st_info) != STB_WEAK;
  return hook;
}

#define IF_DEFINED(hook) (is_programs((const void *)(hook)) ? (hook) : 0)

static void connect_hooks(void) {
  __scc_init();
  scc_control.callbacks.on_error = __asan_on_error;
  scc_control.callbacks.on_print = __sanitizer_on_print;
  if (__sanitizer_report_error_summary != scc_print_error_summary)
    scc_control.callbacks.on_summary = IF_DEFINED(__sanitizer_report_error_summary);
  struct scc_heap_hooks hooks = {IF_DEFINED(__sanitizer_malloc_hook),
                                 IF_DEFINED(__sanitizer_free_hook),
                                 IF_DEFINED(__sanitizer_ignore_free_hook)};
  if (scc_add_heap_hooks && (hooks.on_malloc || hooks.on_free || hooks.ignores_free))
    scc_add_heap_hooks(hooks);
}

// Before any library's constructor, so that the hooks see no free without its malloc.
__attribute__((used, section(".preinit_array"))) static void (*const slot)(void) = connect_hooks;
