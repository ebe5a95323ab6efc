// Libraries that are opened and closed again and again: the calls of a plain one are checked, and
// those of a checked one go past the interceptors.
//
// RUN: %clang-cc -fPIC -shared -DLIBRARY %s -o %t.plain.so
// RUN: %scc-cc -fPIC -shared -DLIBRARY %s -o %t.checked.so
// RUN: %scc-cc %s -o %t
// RUN: %t 16 %t.plain.so %t.checked.so %t.plain.so
// RUN: %reports %t 17 %t.checked.so %t.plain.so | FileCheck %s
// CHECK: heap-buffer-overflow
// CHECK: #0 {{.*}}plain.so
//
// RUN: %clang-cc %s -o %t
// RUN: %reports env LD_PRELOAD=%build/lib/scc-clang/libscc-preload.so \
// RUN:   %t 17 %t.checked.so %t.plain.so | FileCheck %s
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef LIBRARY
static char zeroes[32];

__attribute__((no_sanitize("address"))) void clear(void *p, size_t size) {
  memcpy(p, zeroes, size);
}
#else
int main(int argc, char **argv) {
  for (int i = 2; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_LAZY), *block = malloc(16);
    ((void (*)(void *, size_t))dlsym(library, "clear"))(block, strtoul(argv[1], 0, 10));
    free(block);
    dlclose(library);
  }
}
#endif
