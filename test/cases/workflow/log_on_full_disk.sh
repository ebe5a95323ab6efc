#!/bin/sh
# A log that opens but cannot be written falls back to stderr.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
$CC -g bug.c -o bug
SCC_OPTIONS=log_path=log sh -c 'ln -s /dev/full log.$$; exec ./bug' 2> err || true
grep heap-buffer-overflow err || { echo 'nothing on stderr'; exit 1; }
