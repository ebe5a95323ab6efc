#!/bin/sh
# At -O2, gdb shows no wrong value for a variable that the faulting frame has in a register.
set -eu
cat > main.c <<'END'
#include <stdlib.h>
__attribute__((noinline)) int store(int *table, int index, int value) {
  int twice = value * 2;
  table[index] = twice;
  return twice;
}
int *volatile kept;
int main(int argc, char **argv) {
  kept = malloc(10 * sizeof(int));
  return store(kept, 9 + argc, 20 + argc) == 0;
}
END
$CC -g -O2 main.c -o main
SCC_OPTIONS=abort_on_error=1 ASAN_OPTIONS=abort_on_error=1 gdb -q -nx -batch -ex run \
  -ex 'frame function store' -ex 'info args' -ex 'info locals' ./main > log 2>&1 || true
grep -Eq '^index = (10|<optimized out>)$' log && grep -Eq '^twice = (42|<optimized out>)$' log ||
  { echo "expected index = 10, twice = 42; gdb says:"; grep -E '^(index|twice) = ' log; exit 1; }

# REQUIRES: debian
