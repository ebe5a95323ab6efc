// The kernel does not take back a page that is locked, and calloc must not assume that it did.
// env: SCC_OPTIONS=quarantine_size_mb=0
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { COUNT = 600, SIZE = 60000 };
static char *volatile blocks[COUNT];

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    blocks[i] = memset(malloc(SIZE), 1, SIZE);
    if (i % 10 == 0)
      mlock(blocks[i], 1);
  }
  for (int i = 0; i < COUNT; i++)
    free(blocks[i]);
  for (int i = 0; i < COUNT; i++) {
    blocks[i] = calloc(SIZE, 1);
    if (blocks[i][0] || blocks[i][SIZE - 1])
      return 1;
  }
  return 0;
}
