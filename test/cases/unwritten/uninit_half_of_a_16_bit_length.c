// A 16-bit length whose high byte lies past the input, in unwritten heap, must be reported when it is tested.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: \376\7" -> \376\7\1"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static uint16_t load16(const void *p) {
  uint16_t v;
  memcpy(&v, p, 2);
  return v;
}
__attribute__((noinline)) static int unpack(const unsigned char *in, size_t size, size_t room) {
  const unsigned char *end = in + size;
  while (in < end) {
    size_t length = *in++;
    if (length == 254) /* Nothing asks whether two bytes are left. */
      length = load16(in), in += 2;
    if (length > room) // BUG
      return puts("too long");
    room -= length;
  }
  return 0;
}
int main(void) {
  FILE *file = tmpfile();
  fputs("\3\376\7", file);
  rewind(file);
  unsigned char *input = malloc(4096);
  unpack(input, fread(input, 1, 4096, file), 1000);
  free(input);
}
