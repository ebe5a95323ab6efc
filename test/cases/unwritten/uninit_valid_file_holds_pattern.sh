#!/bin/sh
# Bytes that fread delivered are written, whatever they are. A checked writer saves a record with padding, which
# -fscc-uninitialized allows; a second program that only sums the file's words must not be reported.
set -eu
cat > save.c <<'END'
#include <stdio.h>
struct entry { char kind; long amount; };
int main(int argc, char **argv) {
  struct entry entry;
  entry.kind = 'd';
  entry.amount = argc;
  return fwrite(&entry, sizeof entry, 1, stdout) != 1;
}
END
cat > sum.c <<'END'
#include <stdio.h>
int main(void) {
  unsigned words[4] = {0}, sum = 0;
  const size_t count = fread(words, sizeof *words, 4, stdin);
  for (size_t i = 0; i < count; i++) sum += words[i];
  printf("%08x\n", sum);
}
END
for level in -O0 -O2; do
  $CC $level ${UNINIT--fscc-uninitialized} save.c -o save
  $CC $level ${UNINIT--fscc-uninitialized} sum.c -o sum
  ./save > ledger
  ./sum < ledger > log 2>&1 || { echo "$level false alarm: $(grep -m1 ERROR log)"; exit 1; }
done
