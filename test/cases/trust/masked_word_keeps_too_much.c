// expect: heap-buffer-overflow
// twin: 0xffffff -> 0xffff
// A hash may read its last, aligned word whole if it masks off what lies past the key. A mask that
// keeps a byte from beyond it is an over-read.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) uint32_t tail(const uint32_t *word) {
  return *word & 0xffffff; // BUG
}
int main(void) {
  char *volatile key = strdup("a");
  return tail((const uint32_t *)key) != 'a';
}
