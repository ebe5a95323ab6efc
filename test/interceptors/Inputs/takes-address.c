#include <stdlib.h>
#include <string.h>

int main(void) {
  void *(*volatile fill)(void *, int, size_t) = memset;
  char *volatile block = calloc(100, 1);
  return *(char *)fill(block, 0, 100);
}
