#!/bin/sh
# The breakpoints that ASan's users set stop at a report, with the faulty frame on the stack.
set -eu
cat > main.c <<'END'
#include <stdlib.h>
void store(int *table, int index) { table[index] = 1; }
int main(int argc, char **argv) {
  store(malloc(10 * sizeof(int)), 9 + argc);
  return 0;
}
END
$CC -g -fsanitize=address main.c -o main
gdb -q -nx -batch -ex 'set breakpoint pending on' -ex 'break __asan_on_error' \
  -ex 'break __asan::ReportGenericError' -ex 'break __sanitizer::Die' -ex run -ex backtrace \
  ./main > log 2>&1 || true
grep -Eq '^#[0-9]+ .* in store ' log || { echo "no breakpoint stopped at the report"; exit 1; }

# REQUIRES: debian
