#!/bin/sh
# When another compiler links a checked archive, the error names the cure. With our archives it is checked.
set -eu
command -v gcc > /dev/null || { echo "gcc is not installed"; exit 77; }
echo 'void blank(volatile char *to, int size) { while (size--) *to++ = 0; }' > blank.c
echo '#include <stdlib.h>
void blank(volatile char *, int);
int main(int argc, char **argv) { char *block = malloc(8); blank(block, 7 + argc); free(block); }' > main.c
$CC -g -fPIC -c blank.c && ar rcs libblank.a blank.o
gcc main.c libblank.a -o main 2>&1 | grep -q link_with_scc_clang
# shellcheck disable=SC2046
gcc main.c libblank.a $($CC -fscc-print-runtime) -o main
./main
./main more 2>&1 | grep -q heap-buffer-overflow
