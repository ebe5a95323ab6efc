#!/bin/sh
# Without detached frames, the locals of later calls take a returned one's place. A report must not
# say that a dangling pointer came from one of those.
set -eu
cat > main.c <<'END'
#include <stdlib.h>
void *volatile kept;
static char *dangle(int offset) {
  char text[16];
  kept = text + offset;
  return kept;
}
static int peek(const char *p) {
  char unrelated[4];
  kept = unrelated;
  return p[8];
}
int main(int argc, char **argv) {
  char *stale = dangle(atoi(argv[1]));
  return peek(stale) & 0;
}
END
$CC -w -O0 main.c -o main
./main 12 2> in_gap || :
grep -q 'ERROR.*stack-use-after-return' in_gap
if grep "local 'unrelated'" in_gap; then exit 1; fi
./main 0 2> at_start || :
grep -q 'HINT.*function that has returned' at_start
if grep 'came from' at_start; then exit 1; fi
