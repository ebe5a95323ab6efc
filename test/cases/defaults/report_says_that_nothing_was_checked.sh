#!/bin/sh
# A gate must not end green when the build forgot CC, so that no checked process ran.
# unchecked: plain
report=$(dirname "${CC%% *}")/scc-report
echo 'int main(void) { return 0; }' > app.c
${PLAIN_CC:-clang-22} app.c -o plain && $CC app.c -o checked && "$report" run -- ./checked || exit 2
! "$report" run -- ./plain || { echo "green, though nothing was checked"; exit 1; }
