#!/bin/sh
# A build that already has a MemorySanitizer configuration (OSS-Fuzz's SANITIZER=memory flags) must work with only
# CC changed, as -fsanitize=address does, and report an unwritten value.
set -eu
cat > main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *volatile limits = malloc(2 * sizeof(int));
  if (limits[1] > 9) puts("high");
  free(limits);
}
END
$CC -O1 -gline-tables-only -fsanitize=memory -fsanitize-memory-track-origins main.c -o main
./main > log 2>&1 || true
grep -q use-of-uninitialized-value log
