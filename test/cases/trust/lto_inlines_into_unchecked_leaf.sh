#!/bin/sh
# A checked function that link-time optimisation inlines into an unchecked leaf leaves the leaf's locals intact.
set -e
cat > get.c <<'END'
int get(const int *p, long i) { return p[i]; }
END
cat > main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int get(const int *, long);
__attribute__((noinline)) static long sum(const int *p, long i) {
  volatile long keep[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  long total = get(p, i);
  for (int k = 0; k < 8; k++) total += keep[k];
  return total;
}
int main(int argc, char **argv) {
  int *p = calloc(1 << 20, sizeof *p);
  long got = sum(p + 300000 * argc, argc);
  printf("%ld\n", got);
  return got != 36;
}
END
for lto in -flto -flto=thin; do
  $CC -O2 $lto -c get.c
  ${PLAIN_CC:-clang-22} -O2 $lto -c main.c
  $CC -O2 $lto -fuse-ld=lld get.o main.o -o both
  ./both
  $CC -O2 $lto -fuse-ld=lld get.c main.c -o checked
  ./checked
done
