// expect: heap-buffer-overflow
// flags: -fscc-strict-pointers
// without flags: missed
// twin: (intptr_t)other - (intptr_t)input -> 63
// asan: missed
// A pointer jumps into another live block and is stored, as a biased pointer would be.
#include <stdint.h>
#include <stdlib.h>
static volatile intptr_t distance;
static char *volatile cursor;
int main(void) {
  char *input = calloc(64, 1), *other = calloc(64, 1);
  distance = (intptr_t)other - (intptr_t)input;
  cursor = input + distance; // BUG
  return *cursor;
}
