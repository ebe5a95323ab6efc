#!/bin/sh
# A null byte in a test's output does not hide the report after it.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
"$CC" -g bug.c -o bug
REPORT=$(dirname "$CC")/scc-report
{ printf 'binary output: a\0b\n'; ./bug 2>&1 || true; } > test.log
"$REPORT" show test.log > out || true
grep '1 report, 1 distinct' out || { cat out; exit 1; }
