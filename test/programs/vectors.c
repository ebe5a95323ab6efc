// Masked and gathered lanes are checked where they are active, and only there.
// RUN: %scc-cc -w -O0 -mavx2 %s -o %t && %every-bug %s %t
// RUN: %scc-cc -w -O2 -mavx2 %s -o %t && %every-bug %s %t
#include <immintrin.h>
#include <stdlib.h>

static volatile __m256i sink;
static int *volatile cells;

int main(int argc, char **argv) {
  int over = atoi(argv[1]);
  cells = calloc(5, sizeof *cells);
  __m256i mask = _mm256_setr_epi32(-1, -1, -1, -1, -1, -over, 0, 0);
  __m256i indices = _mm256_setr_epi32(4, 3, 2, 1, 0, 5, 900, -900);
  sink = _mm256_maskload_epi32(cells, mask);                         // BUG heap-buffer-overflow
  _mm256_maskstore_epi32(cells, mask, sink);                         // BUG heap-buffer-overflow
  sink = _mm256_mask_i32gather_epi32(sink, cells, indices, mask, 4); // BUG heap-buffer-overflow
  // An aligned read may overhang its block, but not lie wholly outside it.
  sink = _mm256_load_si256((const __m256i *)cells + over); // BUG heap-buffer-overflow
}
