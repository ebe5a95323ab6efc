// Replaces database pages that are aligned to their size.
#include "cliff.h"

static long run(long scale) {
  static char *pages[64];
  long sum = 0;
  for (long i = 0; i < 30000 * scale; i++) {
    char **page = &pages[i % 64];
    free(*page);
    *page = aligned_alloc(16384, 16384);
    memset(*page, (int)i, 16384);
    sum += (*page)[i % 4096];
  }
  return sum;
}
