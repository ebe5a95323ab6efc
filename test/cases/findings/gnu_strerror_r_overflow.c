// expect: heap-buffer-overflow
// twin: malloc(8) -> malloc(20)
// Under _GNU_SOURCE, and so in all C++, the symbol is strerror_r and not __xpg_strerror_r.
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>

int main(void) {
  char *text = malloc(8);
  volatile size_t limit = 64;
  return !strerror_r(12345, text, limit); // BUG
}
