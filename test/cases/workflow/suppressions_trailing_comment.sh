#!/bin/sh
# A comment may follow a suppression.
set -e
cat > bug.c <<'E'
#include <stdlib.h>
volatile int ten = 10;
void bug(void) { char *volatile p = malloc(10); p[ten] = 1; }
int main(void) { bug(); }
E
$CC -g bug.c -o bug
echo 'heap-buffer-overflow:^bug$  # ticket 12' > my.supp
SCC_OPTIONS=suppressions=my.supp ./bug
