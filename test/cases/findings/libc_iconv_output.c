// expect: heap-buffer-overflow
// twin: malloc(8) -> malloc(12)
// The room that iconv is told of is larger than the block.
#include <iconv.h>
#include <stdlib.h>

int main(void) {
  iconv_t converter = iconv_open("UTF-8", "ASCII");
  char text[] = "hello, world", *in = text, *out = malloc(8);
  size_t in_left = 12, out_left = 16;
  iconv(converter, &in, &in_left, &out, &out_left); // BUG
  return 0;
}

// REQUIRES: debian
