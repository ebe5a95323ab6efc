// expect: heap-buffer-overflow
// asan: caught
// flags: -lz
// twin: malloc(100) -> malloc(110)
// Claims more output space than was allocated; the system's zlib copies a stored block into it with memcpy.
#include <stdlib.h>
#include <zlib.h>

int main(void) {
  static unsigned char plain[110], packed[200];
  uLongf packed_size = sizeof packed, room = sizeof plain;
  compress2(packed, &packed_size, plain, sizeof plain, Z_NO_COMPRESSION);
  unsigned char *out = malloc(100);
  uncompress(out, &room, packed, packed_size); // BUG
  free(out);
  return 0;
}

// REQUIRES: debian
