// The slow path keeps all vector registers, whether it fills the shadow, marks, or reports and
// goes on. With AVX-512 masked, glibc's string functions end in vzeroupper.
// RUN: %scc-cc -O2 -mavx2 %s -o %t
// RUN: env GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW SCC_OPTIONS=halt_on_error=0 \
// RUN:   %reports %t | FileCheck %s
// CHECK: heap-buffer-overflow
// CHECK: 4 8 12 16
#include <stdio.h>
#include <stdlib.h>

typedef double four __attribute__((vector_size(32)));

__attribute__((noinline)) four sum(four step, char *volatile *places, const long *offsets) {
  four total = {0};
  for (int i = 0; i < 4; i++) {
    places[i][offsets[i]] = 1; // BUG
    total += step;
  }
  return total;
}

int main(void) {
  char *volatile places[] = {malloc(1 << 20), (char *)malloc(100) - 5000, malloc(10), malloc(10)};
  static long offsets[] = {500000, 5000, 10, 0};
  volatile four step = {1, 2, 3, 4};
  four total = sum(step, places, offsets);
  printf("%g %g %g %g\n", total[0], total[1], total[2], total[3]);
}
