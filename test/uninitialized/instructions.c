// Stores that are no plain ones: some lanes of a vector, assembly, and instructions that LLVM knows only by
// their names. What they write counts as written, whatever it is, and an unwritten lane stays so.
// RUN: for level in -O0 -O2; do %scc-cc -w $level -mavx2 -fscc-uninitialized %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

enum { COUNT = 256 };
static volatile int faulty, sink, count = COUNT;
static void *volatile kept;

APART static void note(void) { sink++; }

// All but one of them are written.
APART static int *make_numbers(void) {
  int *numbers = kept = malloc(COUNT * sizeof *numbers);
  for (int i = 0; i < count; i++)
    if (i != 5 || !faulty)
      numbers[i] = i;
  return numbers;
}

APART static void add_one(int *restrict to, const int *restrict from, const char *restrict is_on) {
  for (int i = 0, end = count; i < end; i++)
    if (is_on[i])
      to[i] = from[i] + 1;
}

APART static void vectorised_loop(void) {
  char is_on[COUNT];
  memset(is_on, 1, COUNT);
  int *sums = kept = calloc(COUNT, sizeof *sums);
  add_one(sums, make_numbers(), is_on);
  if (sums[4] > 9 || sums[6] > 9)
    note();
  if (sums[5] > 9) // BUG use-of-uninitialized-value
    note();
  is_on[5] = 0;
  sums = kept = calloc(COUNT, sizeof *sums);
  add_one(sums, make_numbers(), is_on);
  if (sums[5] > 9)
    note();
}

APART static void masked_store(void) {
  static volatile __m256i odd_lanes = {-1LL << 32, -1LL << 32, -1LL << 32, -1LL << 32};
  int *copy = kept = malloc(8 * sizeof *copy);
  if (!faulty)
    copy[2] = 0;
  _mm256_maskstore_epi32(copy, odd_lanes, _mm256_loadu_si256((const __m256i *)make_numbers()));
  note();
  if (copy[3] > 9)
    note();
  if (copy[2] > 9) // BUG use-of-uninitialized-value
    note();
  if (copy[5] > 9) // BUG use-of-uninitialized-value
    note();
}

// One time in 255, a byte that these write equals its witness.
APART static void unseen_stores(void) {
  _Alignas(16) char state[512], bytes[16];
  char flag;
  _fxsave(state);
  if (state[0] == 99)
    note();
  _mm_maskmoveu_si128(_mm_set1_epi8(1), _mm_set1_epi8(-1), bytes);
  if (bytes[3] != 1)
    note();
  __asm__ goto("movb $1, (%0)" : : "r"(&flag) : "memory" : done);
done:
  if (flag != 1)
    note();
}

int main(int argc, char **argv) {
  faulty = atoi(argv[argc - 1]);
  vectorised_loop();
  masked_store();
  for (int i = 0; i < 20000; i++)
    unseen_stores();
}
