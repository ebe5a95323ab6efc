// ASan's interface, for programs built with -fsanitize=address. docs/moving-from-asan.md lists it.
#ifndef SCC_ASAN_INTERFACE_H
#define SCC_ASAN_INTERFACE_H

#include "shared/control.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

// Weak, since UBSan's runtime defines some of these too.
#define SCC_INTERFACE SCC_EXPORT __attribute__((weak))

// Our __sanitizer_report_error_summary, by a name that a program's own does not replace.
void scc_print_error_summary(const char *summary);

// Whether clang has linked UBSan's runtime, as it does for libFuzzer too.
static inline bool scc_has_ubsan(void) {
  __attribute__((weak)) extern void __ubsan_handle_add_overflow(void);
  return __ubsan_handle_add_overflow;
}

#endif
