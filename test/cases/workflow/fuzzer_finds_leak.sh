#!/bin/sh
# -fsanitize=fuzzer,address finds leaks.
set -eu
cat > target.c <<'END'
#include <stdint.h>
#include <stdlib.h>
void *volatile last;
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && data[0] == 'L') {
    last = malloc(100);
    last = 0;
  }
  return 0;
}
END
$CC -g -O1 -fsanitize=fuzzer,address target.c -o target
./target -seed=1 -runs=50000 > log 2>&1 || true
grep -q 'byte(s) leaked' log || { echo "the leak was not found"; exit 1; }
