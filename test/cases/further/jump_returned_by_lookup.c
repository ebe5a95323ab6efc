// expect: heap-buffer-overflow
// asan: missed
// twin: slot_of(table, key) = -> slot_of(table, key & 7) =
#include <stdint.h>
#include <stdlib.h>
__attribute__((noinline)) static int *slot_of(int *table, long key) { return &table[key]; }
int main(void) {
  int *volatile table = calloc(16, sizeof(int)), *volatile other = calloc(16, sizeof(int));
  volatile long key = ((intptr_t)other - (intptr_t)table) / (long)sizeof(int) + 2;
  *slot_of(table, key) = 1; // BUG
  return other[2];
}
