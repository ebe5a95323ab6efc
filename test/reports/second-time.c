// An error that was suppressed or survived does little work the next time.
// RUN: rm -rf %t && mkdir %t && cd %t && %scc-cc -g %s -o app
// RUN: printf '#!/bin/sh\necho >> %t/runs\nexec %build/bin/scc-explain "$@"\n' > counting
// RUN: chmod +x counting && echo 'heap-buffer-overflow:^legacy$' > known
// RUN: env SCC_OPTIONS=suppressions=known:explain_path=counting ./app 2>&1 | count 0
// RUN: count 1 < runs
// The same site under another caller is not suppressed.
// RUN: env SCC_OPTIONS=suppressions=known %reports ./app other | grep '#1 .* in main'
// RUN: env SCC_OPTIONS=halt_on_error=0 gdb -q -nx -batch -ex 'break __scc_own_report' \
// RUN:   -ex 'break __scc_on_report' -ex 'ignore 1 99' -ex run -ex backtrace -ex continue \
// RUN:   -ex 'info breakpoints' app 2>&1 | FileCheck %s
// CHECK:         SUMMARY
// CHECK:         #{{.*}} in overflow
// CHECK-COUNT-2: already hit 1 time{{$}}
#include <stdlib.h>

static volatile char *block;
static int overflow(void) { return block[8]; }
static int legacy(void) { return overflow(); }
static int walk(int depth) { return depth ? walk(depth - 1) + walk(depth - 1) : legacy(); }

int main(int argc, char **argv) {
  block = malloc(8);
  walk(6);
  if (argc > 1)
    overflow();
}

// REQUIRES: debian
