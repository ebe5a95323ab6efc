// Fills the shadow of a local or a block that is too large for inline stores.
#include "shadow.h"

void __scc_fill(int64_t *entries, size_t count, int64_t value) {
  typedef int64_t line __attribute__((vector_size(64), aligned(8)));
  enum { PER_LINE = sizeof(line) / sizeof value, MOST_FOR_VECTORS = 256 };
  if (count < PER_LINE || count > MOST_FOR_VECTORS) {
    scc_fill_words(entries, count, value);
    return;
  }
  const line filler = (line){0} + value;
  int64_t *last = entries + count - PER_LINE;
#pragma clang loop unroll(disable)
  for (; entries < last; entries += PER_LINE)
    *(line *)entries = filler;
  *(line *)last = filler;
}
