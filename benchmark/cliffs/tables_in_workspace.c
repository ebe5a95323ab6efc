// Indexes tables that lie in one block, with poison between them, as zstd's do.
// flags: -fsanitize=address
#include "cliff.h"

#include <sanitizer/asan_interface.h>

static long run(long scale) {
  enum { TABLES = 4, COUNT = 1 << 14, GAP = 128, STRIDE = GAP + COUNT * sizeof(unsigned) };
  char *workspace = calloc(TABLES, STRIDE);
  unsigned *tables[TABLES];
  for (long i = 0; i < TABLES; i++) {
    ASAN_POISON_MEMORY_REGION(workspace + i * STRIDE, GAP);
    tables[i] = (unsigned *)(workspace + i * STRIDE + GAP);
  }
  long sum = 0;
  for (long i = 0; i < 5000000 * scale; i++) {
    unsigned *table = hide(tables[i % TABLES]);
    sum += table[i * 40503 % COUNT]++;
  }
  free(workspace);
  return sum;
}
