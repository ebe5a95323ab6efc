#!/bin/sh
# Two bugs stay two findings in a log whose lines start with a time.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
"$CC" -g bug.c -o bug
REPORT=$(dirname "$CC")/scc-report
cp bug.c other.c
"$CC" -g other.c -o other
{ ./bug || true; ./other || true; } 2>&1 | sed 's/^/2026-01-01T10:00:00.0000000Z /' > ci.log
"$REPORT" show ci.log > out || true
grep '2 reports, 2 distinct' out || { grep '^scc-report' out; exit 1; }
