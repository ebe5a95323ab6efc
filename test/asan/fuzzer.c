// libFuzzer finds a jump that ASan cannot see, saves the input, and minimises it.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for flags in fuzzer fuzzer,address; do \
// RUN:   %scc-cc -O1 -fsanitize=$flags %s -o fuzz && rm -f crash-* && \
// RUN:   not ./fuzz -seed=1 -runs=5000000 2> log && grep heap-buffer-overflow log && ls crash-* || exit 1; done
// RUN: %clang-cc -O1 -fsanitize=fuzzer,address %s -o asan && ./asan crash-*
// RUN: echo 'JU and a long tail' > long && ./fuzz -seed=1 -minimize_crash=1 -runs=3000 -exact_artifact_path=short long
// RUN: test "$(cat short)" = JU
#include <stdint.h>
#include <stdlib.h>

static volatile intptr_t distance;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  volatile char *own = malloc(16), *other = malloc(16);
  distance = (intptr_t)other - (intptr_t)own;
  if (size >= 2 && data[0] == 'J' && data[1] == 'U')
    own[distance] = 1; // BUG
  free((void *)own);
  free((void *)other);
  return 0;
}
