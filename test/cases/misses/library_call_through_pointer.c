// asan: caught
// A library function that is no mem or str function is called through a pointer.
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  FILE *out = fopen("/dev/null", "w");
  char *volatile small = malloc(8);
  size_t (*volatile write_block)(const void *, size_t, size_t, FILE *) = fwrite;
  write_block(small, 1, 9, out); // BUG
  return 0;
}
