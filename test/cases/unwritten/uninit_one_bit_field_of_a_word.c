// One bit-field that was never set must be reported when the whole word is compared.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: cost->inputs = 4; -> cost->inputs = 4, cost->inverted = 0;
#include <stdio.h>
#include <string.h>
struct cost {
  unsigned area : 14, depth : 12, inputs : 5, inverted : 1;
};
__attribute__((noinline)) static void measure(struct cost *cost, int gates) {
  cost->area = gates * 3;
  cost->depth = gates;
  cost->inputs = 4;
}
volatile unsigned best = 3 | 1 << 14 | 4 << 26;
int main(int argc, char **argv) {
  struct cost cost;
  unsigned word;
  measure(&cost, argc);
  memcpy(&word, &cost, sizeof word);
  if (word == best) // BUG
    puts("the same");
}
