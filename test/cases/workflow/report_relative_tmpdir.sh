#!/bin/sh
# With a relative TMPDIR, a test that runs in another folder is still heard.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
"$CC" -g bug.c -o bug
REPORT=$(dirname "$CC")/scc-report
mkdir tmp tests
TMPDIR=tmp "$REPORT" run -- sh -c 'cd tests; ../bug 2>/dev/null; true' > out || true
grep '1 report' out || { cat out; exit 1; }
