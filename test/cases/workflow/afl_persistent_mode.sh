#!/bin/sh
# The recipes of docs/fuzzing.md: AFL++ finds an overflow, with a fork for each input and without.
set -eu
cat > parse.c <<'END'
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  volatile char *block = malloc(4);
  if (size && data[0] >= 0x80)
    block[4] = 1;
  free((void *)block);
  return 0;
}
END
cat > main.c <<'END'
#include <unistd.h>
int LLVMFuzzerTestOneInput(const unsigned char *, size_t);
int main(void) {
  unsigned char data[64];
  return LLVMFuzzerTestOneInput(data, read(0, data, sizeof data));
}
END
afl=/usr/lib/afl
$CC -O1 -fsanitize-coverage=trace-pc-guard -fno-sanitize-link-runtime parse.c main.c \
  $afl/afl-compiler-rt.o -o forking
$CC -O1 -fsanitize-coverage=trace-pc-guard -fno-sanitize-link-runtime parse.c \
  $afl/libAFLDriver.a $afl/afl-compiler-rt.o -o persistent
mkdir seeds
echo hello > seeds/one
export AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_BENCH_UNTIL_CRASH=1 \
  AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1
for target in forking persistent; do
  SCC_OPTIONS=abort_on_error=1:symbolize=0 afl-fuzz -s 1 -t 5000 -E 20000 -i seeds -o $target.out \
    -- ./$target > $target.log
  for crash in "$target".out/default/crashes/id*; do
    ./forking < "$crash" 2>&1 | grep heap-buffer-overflow
  done
done
grep 'Persistent mode binary detected' persistent.log

# REQUIRES: debian
