// An unwritten element that an AVX masked load reads must be reported when it decides a branch.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized -mavx2
// twin: i < count - 1 -> i < count
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void warn_of_zero(const int *levels, int count) {
  __m256i wanted =
      _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  __m256i tail = _mm256_maskload_epi32(levels, wanted);
  if (_mm256_extract_epi32(tail, 4) == 0) // BUG
    puts("the fifth level is zero");
}

int main(int argc, char **argv) {
#if __clang_major__ < 21
  puts("this LLVM does not follow AVX masked loads");
  return 77;
#endif
  int count = 4 + argc, *levels = malloc(count * sizeof *levels);
  for (int i = 0; i < count - 1; i++)
    levels[i] = i + 1;
  warn_of_zero(levels, count);
  free(levels);
}
