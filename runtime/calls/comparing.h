// How far strcmp and its kin read. Their checker and their interceptors both have the quick test inline.
#ifndef SCC_COMPARING_H
#define SCC_COMPARING_H

#include "measure.h"

#include "shared/control.h"

#include <emmintrin.h>

// The index at which a comparison is decided, or `limit`.
size_t scc_decided_at(const void *a, const void *b, size_t limit, size_t style);

// Whether a comparison is surely decided within `room` bytes. Like libc's, this looks at 16 bytes at a
// time, but never into another page, nor beyond the step in which the strings end or differ.
__attribute__((always_inline)) static inline bool
scc_is_decided_within(const char *a, const char *b, size_t room, bool folds_case) {
  const size_t step = sizeof(__m128i);
  for (size_t done = 0; done < room; done += step) {
    if ((uintptr_t)(a + done) % SCC_PAGE > SCC_PAGE - step ||
        (uintptr_t)(b + done) % SCC_PAGE > SCC_PAGE - step)
      return false;
    __m128i x = _mm_loadu_si128((const __m128i *)(a + done));
    __m128i y = _mm_loadu_si128((const __m128i *)(b + done));
    __m128i zero = _mm_setzero_si128(), case_bit = _mm_set1_epi8(folds_case ? 'a' - 'A' : 0);
    __m128i alike = _mm_cmpeq_epi8(x | case_bit, y | case_bit);
    if (folds_case) // A locale may pair any byte beyond ASCII with any other.
      alike |= x | y;
    unsigned goes_on = (unsigned)_mm_movemask_epi8(
        alike & ~(_mm_cmpeq_epi8(x, zero) | (folds_case ? _mm_cmpeq_epi8(y, zero) : zero)));
    if (goes_on != UINT16_MAX)
      return done + (size_t)__builtin_ctz(~goes_on) < room;
  }
  return false;
}

// Whether a comparison surely reads no more than `room` bytes of either string.
__attribute__((always_inline)) static inline bool
scc_compares_within(const void *a, const void *b, size_t room, size_t limit, size_t style) {
  if (SCC_UNLIKELY((style & SCC_WIDE) || scc_control.options.strict_string_checks))
    return false;
  if (scc_min(limit, SCC_ADDRESS_LIMIT) <= room)
    return true;
  return style ? scc_is_decided_within(a, b, room, true) : scc_is_decided_within(a, b, room, false);
}

#endif
