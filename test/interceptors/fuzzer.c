// Under libFuzzer a comparison in an unchecked library is both told to the engine and checked: the
// overflow lies behind a magic string.
//
// RUN: %clang-cc -fno-builtin -fPIC -shared -DLIBRARY %s -o %t.so
// RUN: %scc-cc -O1 -fsanitize=address,fuzzer -c %s -o %t.o
// RUN: for linker in bfd lld mold; do \
// RUN:   %scc-cc -fsanitize=address,fuzzer -fuse-ld=$linker %t.o %t.so -o %t || exit 1; \
// RUN:   not %t -seed=1 -runs=1000000 -artifact_prefix=%t. 2>&1 | FileCheck %s || exit 1; \
// RUN: done
// RUN: %scc-cc -fsanitize=address,fuzzer -fuse-ld=gold %t.o %t.so -o %t && %t -runs=10 -max_len=8
// CHECK: heap-buffer-overflow
// CHECK-NEXT: READ of size {{.*}} in memcmp
#include <string.h>

int is_signed(const char *data, size_t size);

#ifdef LIBRARY
int is_signed(const char *data, size_t size) {
  return memcmp(data, "MAGIC-HEADER", 12) == 0 && memcmp(data, data + 1, size) == 0;
}
#else
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (size >= 12)
    is_signed(data, size);
  return 0;
}
#endif

// REQUIRES: debian
