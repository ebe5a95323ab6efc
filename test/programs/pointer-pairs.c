// -fsanitize=pointer-compare and pointer-subtract report pointers into different objects, as ASan's do.
//
// RUN: %scc-cc -O2 -fsanitize=address,pointer-compare,pointer-subtract %s -o %t
// RUN: %t compare && %t subtract
// RUN: export ASAN_OPTIONS=detect_invalid_pointer_pairs=1
// RUN: %t valid && %t null
// RUN: %reports %t compare | grep 'SUMMARY: .* invalid-pointer-pair .* in is_before'
// RUN: %reports %t subtract | grep 'SUMMARY: .* invalid-pointer-pair .* in distance'
// RUN: export ASAN_OPTIONS=detect_invalid_pointer_pairs=2
// RUN: %t valid && %reports %t null | grep invalid-pointer-pair
#include <stdlib.h>

static char global[64];
static volatile long sink;

static void is_before(const char *a, const char *b) { sink = a < b; }
static void distance(const char *a, const char *b) { sink = a - b; }

int main(int argc, char **argv) {
  char local[40], *small = malloc(32), *large = malloc(1 << 20);
  is_before(local, local + sizeof local);
  is_before(large + (1 << 20), large);
  distance(small + 32, small);
  distance(global + sizeof global, global + argc);
  if (*argv[1] == 'c')
    is_before(small, global);
  if (*argv[1] == 's')
    distance(local, large);
  if (*argv[1] == 'n')
    is_before(0, small);
  free(small);
  free(large);
}
