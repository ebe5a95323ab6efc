// Fills the shadow of a local or a block that is too large for inline stores.
#include "control.h"
#include "shadow.h"

#include <sys/platform/x86.h>

typedef int64_t line __attribute__((vector_size(64), aligned(8)));
enum { PER_LINE = sizeof(line) / sizeof(int64_t) };

// The first and the last store overlap the others, which then never straddle two cache lines.
__attribute__((always_inline)) static inline void fill_lines(int64_t *entries, size_t count,
                                                             int64_t value) {
  const line filler = (line){0} + value;
  line *last = (line *)(entries + count - PER_LINE);
  *(line *)entries = filler;
#pragma clang loop unroll(disable)
  for (line *next = (line *)scc_round_up((uintptr_t)(entries + 1), sizeof(line)); next < last;)
    *next++ = filler;
  *last = filler;
}

__attribute__((target("avx2"))) static void fill_with_avx2(int64_t *entries, size_t count,
                                                           int64_t value) {
  fill_lines(entries, count, value);
}

void scc_choose_fill(void) { scc_control.has_avx2 = CPU_FEATURE_ACTIVE(AVX2); }

void __scc_fill(int64_t *entries, size_t count, int64_t value) {
  // Beyond these, `rep stos` is no slower.
  enum { MOST_FOR_SSE = 256, MOST_FOR_AVX2 = 2048 };
  if (count < PER_LINE || count > (scc_control.has_avx2 ? MOST_FOR_AVX2 : MOST_FOR_SSE))
    scc_fill_words(entries, count, value);
  else if (scc_control.has_avx2)
    fill_with_avx2(entries, count, value);
  else
    fill_lines(entries, count, value);
}
