// A loop compares its index with a count, and a function may know the room behind a parameter. Each must
// still find the first element beyond either end.
// RUN: for flags in -O1 -O2 '-O3 -mno-sse'; do %scc-cc -w $flags %s -o %t && %every-bug %s %t || exit 1; done
#include <stdlib.h>

#define APART __attribute__((noinline))

static volatile long excess, sink;
static void *volatile kept;

static void *block(size_t size) { return kept = calloc(size, 1), kept; }

APART static void gathers(const int *table, const int *keys, int count) {
  for (int i = 0; i < count && sink >= 0; i++)
    sink = table[keys[i]]; // BUG heap-buffer-overflow
}

APART static void gathers_below(const int *table, const int *keys, int count) {
  for (int i = 0; i < count && sink >= 0; i++)
    sink = table[keys[i]]; // BUG heap-buffer-overflow
}

struct triple {
  int first, second, third;
};

APART static void members(const struct triple *all, const int *keys, int count) {
  for (int i = 0; i < count && sink >= 0; i++) {
    sink = all[keys[i]].first;
    sink = all[keys[i]].third; // BUG heap-buffer-overflow
  }
}

APART static void previous(const short *all, const long *keys, int count) {
  for (int i = 0; i < count && sink >= 0; i++)
    sink = (all + keys[i])[-3]; // BUG heap-buffer-overflow
}

APART static void row_above(const char *pixel, long stride, int width) {
  for (int x = 0; x < width; x++)
    sink = pixel[x + stride]; // BUG heap-buffer-overflow
}

// The neighbours share one comparison.
APART static void correlates(const short *past, long lag) {
  sink = past[0 - lag];
  sink += past[1 - lag] + past[2 - lag] + past[3 - lag]; // BUG heap-buffer-overflow
}

// The inner loop's range is tested once, before the outer loop.
APART static void filters(short *restrict state, int taps, int samples) {
  for (int sample = 0; sample < samples; sample++)
#pragma clang loop vectorize(disable) unroll(disable)
    for (int tap = 0; tap < taps; tap++)
      state[tap] = (short)(state[tap] * 3 + sample); // BUG heap-buffer-overflow
}

static char small[8], large[64];

APART static void tenth(char *text) {
  text[9] = (char)sink; // BUG global-buffer-overflow
}

APART static void walks_on(char *text, long steps) {
  *text = (char)sink; // BUG global-buffer-overflow
  if (steps)
    walks_on(text + 4, steps - 1);
  sink = steps;
}

int main(int argc, char **argv) {
  excess = atoi(argv[argc - 1]);
  const int count = 2 + (argc > 0);
  gathers(block(40), (int[]){0, 9, 9 + excess}, count);
  gathers_below((int *)block(40) + 4, (int[]){5, -4, -4 - excess}, count);
  members(block(36 - excess), (int[]){0, 1, 2}, count);
  previous(block(20), (long[]){12, 3, 3 - excess}, count);
  row_above((char *)block(200) + 100, -100 - excess, 30 * count);
  correlates((short *)block(40) + 19, 3 - excess);
  filters(block(40), 20 + excess, count);
  tenth(large);
  tenth(large + 1);
  if (excess)
    tenth(small);
  walks_on(large, 15 + excess);
  kept = small, kept = large;
}
