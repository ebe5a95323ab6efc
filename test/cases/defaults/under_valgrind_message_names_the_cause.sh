#!/bin/sh
# Test suites run some programs under Valgrind when it is installed. A checked program must either run there, or
# say that Valgrind is why it cannot. It must not send the user to ulimit and overcommit settings that are fine.
# REQUIRES: debian
echo 'int main(void) { return 0; }' > app.c
$CC -g0 app.c -o app || exit 1
valgrind -q --tool=none ./app > out 2>&1 && exit 0
grep -v '^==' out | grep -qi valgrind || { grep '^scc-clang' out; exit 1; }
