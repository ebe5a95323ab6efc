// Each way to read the tail of a key as one word runs clean while the bytes that it keeps are in
// the block, and is reported when they are one too many.
// RUN: for level in -O0 -O1 -O2 -Os "-O3 -march=native"; do \
// RUN:   %scc-cc $level %s -o %t && env SCC_OPTIONS=symbolize=0 %t 2> %t.log || exit 1; done
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uint64_t tail_reader(const uint64_t *word, unsigned length);
#define TAIL(name) __attribute__((noinline)) uint64_t name(const uint64_t *word, unsigned length)

static volatile uint64_t seed = 5, sink;

TAIL(by_switch) {
  switch (length) {
  case 1:
    return *word & 0xff;
  case 2:
    return *word & 0xffff;
  case 3:
    return *word & 0xffffff;
  case 4:
    return *word & 0xffffffff;
  case 5:
    return *word & 0xffffffffff;
  case 6:
    return *word & 0xffffffffffff;
  case 7:
    return *word & 0xffffffffffffff;
  default:
    return *word;
  }
}

TAIL(by_halves) {
  const uint32_t *half = (const uint32_t *)word;
  uint32_t a = seed, b = seed;
  if (length > 4) {
    a += *half++;
    length -= 4;
  }
  uint32_t last = *half;
  if (length == 1)
    b += last & 0xff;
  else if (length == 2)
    b ^= last & 0xffff;
  else if (length == 3)
    b += (last << 8) * 31;
  else
    b -= last;
  return a ^ b;
}

TAIL(by_computed_mask) { return *word & (~(uint64_t)0 >> (64 - 8 * length)); }

TAIL(by_shift) { return *word << (64 - 8 * length); }

TAIL(by_big_endian_shift) { return __builtin_bswap64(*word) >> (64 - 8 * length); }

TAIL(by_table) {
  static const uint64_t masks[] = {0,          0xff,         0xffff,         0xffffff,
                                   0xffffffff, 0xffffffffff, 0xffffffffffff, UINT64_MAX >> 8,
                                   UINT64_MAX};
  return *word & masks[length];
}

TAIL(in_a_variable) {
  uint64_t value = *word;
  if (length < 8)
    value &= ((uint64_t)1 << 8 * length) - 1;
  return value * seed;
}

TAIL(compared) {
  unsigned surplus = 64 - 8 * length;
  return (*word ^ seed) << surplus == 0;
}

__attribute__((noinline)) uint64_t apply(const uint64_t *word, uint64_t mask) {
  return *word & mask;
}
TAIL(by_given_mask) { return apply(word, ~(uint64_t)0 >> (64 - 8 * length)); }

// The word outlives its block.
TAIL(after_free) {
  if (length != 3)
    return by_shift(word, length);
  uint64_t value = *word;
  free((void *)word);
  return value & 0xffffff;
}

static int status_of(tail_reader *tail, unsigned length, unsigned size) {
  if (fork() == 0) {
    sink = tail(calloc(size, 1), length);
    _exit(0);
  }
  int status;
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const _Alignas(4) char short_key[3] = "ab";

int main(void) {
  tail_reader *tails[] = {by_switch,           by_halves, by_computed_mask, by_shift,
                          by_big_endian_shift, by_table,  in_a_variable,    compared,
                          by_given_mask,       after_free};
  int failures = (*(const uint32_t *)short_key & 0xffffff) != ('a' | 'b' << 8);
  for (size_t way = 0; way < sizeof tails / sizeof *tails; way++) {
    for (unsigned length = 1; length <= 8; length++) {
      int fitting = status_of(tails[way], length, length);
      int short_by_one = status_of(tails[way], length, length - 1);
      if (fitting != 0 || short_by_one != 86) {
        printf("way %zu, length %u: status %d and %d\n", way, length, fitting, short_by_one);
        fflush(stdout);
        failures++;
      }
    }
  }
  return failures;
}
