#!/bin/sh
# shellcheck disable=SC3045 # dash and bash both have ulimit -n
# Under a low limit on descriptors, the helper leaves the program's stdin and stdout alone.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
$CC -g bug.c -o bug
(ulimit -n 10; exec ./bug) > out 2> err || true
[ ! -s out ] || { cat out; exit 1; }
grep '#0 .* in bug' err
