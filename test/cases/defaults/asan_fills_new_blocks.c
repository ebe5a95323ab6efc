// Under -fsanitize=address the first 4096 bytes of a new block hold 0xbe, and a freed one is filled on request.
// flags: -fsanitize=address
// env: ASAN_OPTIONS=max_free_fill_size=32
#include <stdlib.h>
__attribute__((no_sanitize("address"), noinline)) static int peek(volatile unsigned char *p) {
  return *p;
}
int main(void) {
  unsigned char *volatile small = malloc(40), *volatile large = malloc(1 << 20),
                          *volatile zeroed = calloc(1, 1 << 20);
  int wrong =
      peek(small + 39) != 0xbe || peek(large + 4095) != 0xbe || peek(large + 4096) || peek(zeroed);
  free(small), free(large), free(zeroed);
  return wrong || peek(small + 31) != 0x55 || peek(small + 32) != 0xbe;
}
