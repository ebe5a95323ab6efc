#!/bin/sh
# A baseline lets known findings pass, also after their lines have moved, and fails on a new one.
set -eu
report=$(dirname "${CC%% *}")/scc-report
cat > app.c <<'END'
#include <stdlib.h>
__attribute__((noinline)) int old_bug(volatile char *block) { return block[8]; }
__attribute__((noinline)) int new_bug(volatile char *block) { return block[9]; }
int main(int argc, char **argv) {
  char *block = calloc(8, 1);
  old_bug(block);
  if (argc > 1) new_bug(block);
  free(block);
}
END
$CC -g app.c -o app
"$report" run --keep-going --write-baseline known -- ./app || true
[ -s known ] || { echo "no baseline"; exit 1; }
{ echo; echo; cat app.c; } > moved.c && mv moved.c app.c
$CC -g app.c -o app
"$report" run --baseline known -- ./app || { echo "a known finding fails the run"; exit 1; }
"$report" run --baseline known -- ./app more > log 2>&1 && { echo "a new finding passes"; exit 1; }
grep -q new_bug log
