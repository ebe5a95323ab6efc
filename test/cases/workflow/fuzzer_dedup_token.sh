#!/bin/sh
# libFuzzer's -minimize_crash compares DEDUP_TOKEN lines, and so does not slide to another bug.
set -eu
cat > target.c <<'END'
#include <stdint.h>
#include <stdlib.h>
__attribute__((noinline)) static void long_input_bug(void) {
  volatile char *block = malloc(4);
  block[4] = 1;
}
__attribute__((noinline)) static void short_input_bug(void) {
  volatile char *block = malloc(4);
  free((void *)block);
  block[0] = 1;
}
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size >= 8) long_input_bug();
  else if (size >= 2) short_input_bug();
  return 0;
}
END
$CC -g -fsanitize=fuzzer,address target.c -o target
printf 0123456789 > crash
ASAN_OPTIONS=dedup_token_length=3 ./target -minimize_crash=1 -runs=500 -seed=1 \
  -exact_artifact_path=smallest crash > log 2>&1 || true
[ -f smallest ] || cp crash smallest
./target smallest > log 2>&1 || true
grep -q heap-buffer-overflow log || { echo "minimised into another bug: $(grep SUMMARY log)"; exit 1; }
