// Hashes pieces of a buffer, from a few bytes to a few thousand, with each of xxHash's functions.
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

int main(void) {
  enum { SIZE = 1 << 16 };
  unsigned char *bytes = malloc(SIZE);
  for (unsigned i = 0; i < SIZE; i++)
    bytes[i] = (unsigned char)(i * 2654435761U >> 24);
  unsigned long long hash = 0;
  for (int round = 0; round < 1500000; round++) {
    const size_t size = hash % (round % 4 ? 200 : 4000);
    const unsigned char *piece = bytes + (hash >> 20) % (SIZE - size);
    hash = XXH32(piece, size, round) + XXH64(piece, size, hash) + XXH3_64bits(piece, size);
  }
  printf("%llu\n", hash);
  free(bytes);
}
