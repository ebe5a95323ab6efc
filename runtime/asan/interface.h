// ASan's interface, for programs built with -fsanitize=address. docs/moving-from-asan.md lists it.
#ifndef SCC_ASAN_INTERFACE_H
#define SCC_ASAN_INTERFACE_H

#include "shared/control.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

// Weak, since UBSan's runtime defines some of these too.
#define SCC_INTERFACE SCC_EXPORT __attribute__((weak))

#endif
