#!/bin/sh
# A first survey finds every error of a run, and the tests see the output and status that they see under clang.
set -eu
report=$(dirname "${CC%% *}")/scc-report
cat > app.c <<'END'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) int first(volatile char *block) { return block[8]; }
__attribute__((noinline)) int second(volatile char *block) { return block[0]; }
int main(void) {
  char *block = calloc(8, 1);
  first(block), free(block), second(block);
  fputs("done\n", stderr);
}
END
$CC -g -w app.c -o app
"$report" run --keep-going -- sh -c './app 2> said; echo $? > status' > log 2>&1 && { echo "the survey ends green"; exit 1; }
grep -q heap-buffer-overflow log && grep -q heap-use-after-free log || { echo "not both findings"; exit 1; }
[ "$(cat said status)" = "done
0" ] || { echo "the test was disturbed"; exit 1; }
