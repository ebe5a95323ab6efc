// Ways for a generated fault to happen inside an unchecked shared library. Each touches `size` bytes
// at `p`.
#include <stdlib.h>
#include <string.h>

static void *volatile copy;

void library_reads(const char *p, long size) {
  copy = memcpy(malloc(size), p, size);
  free(copy);
}

void library_writes(char *p, long size) { copy = memset(p, 0, size); }
