#include "types.h"

#include <stdio.h>

#define DEFINE(T, ELEMENT, LANES)                                                                  \
  T __attribute__((overloadable)) rsTwice(T value) { return value + value; }                       \
  T __attribute__((overloadable)) rsSum(TEN(T)) {                                                  \
    return a + a + b - c + d - e + f - g + h - i + j + (ELEMENT)last;                              \
  }
TYPES(DEFINE)

_Bool __attribute__((overloadable)) rsNot(_Bool value) { return !value; }
uchar4 unmangled(short3 a, half2 b) { return (uchar4){0, 0, 0, a.z * 10 + (int)b.y}; }

static int compared, wrong;

static void expect(_Bool holds, const char *what) {
  compared++;
  if (!holds)
    wrong += printf("wrong: %s\n", what) > 0;
}

// Each lane of each argument differs, and half of them are negative where they can be.
#define COMPARE(T, ELEMENT, LANES)                                                                 \
  {                                                                                                \
    union {                                                                                        \
      T whole;                                                                                     \
      ELEMENT lanes[LANES];                                                                        \
    } in[10], got[2], wanted[2];                                                                   \
    for (int n = 0; n < 10; n++)                                                                   \
      for (int lane = 0; lane < LANES; lane++)                                                     \
        in[n].lanes[lane] = (n * n + 3 * lane + 1) * ((n + lane) % 2 ? 1 : -1);                    \
    got[0].whole = kernel_##T(in[2].whole, 7);                                                     \
    wanted[0].whole = rsTwice(in[2].whole) + (ELEMENT)7;                                           \
    got[1].whole = sum_##T(in[0].whole, in[1].whole, in[2].whole, in[3].whole, in[4].whole,        \
                           in[5].whole, in[6].whole, in[7].whole, in[8].whole, in[9].whole, 9);    \
    wanted[1].whole = rsSum(in[9].whole, in[8].whole, in[7].whole, in[6].whole, in[5].whole,       \
                            in[4].whole, in[3].whole, in[2].whole, in[1].whole, in[0].whole, 9L) - \
                      in[0].whole;                                                                 \
    for (int call = 0; call < 2; call++)                                                           \
      expect(!__builtin_memcmp(got + call, wanted + call, LANES * sizeof(ELEMENT)), #T);           \
  }

int main(void) {
  TYPES(COMPARE)
  expect(is_even(0, 6) == 1 && is_even(0, 7) == 0 && is_even(1, 6) == 0, "bool");
  expect(last_lane((double4){1, 2, 3, 4}, &(double4){5, 6, 7, 8}) == 32 + 1 + 35, "unmangled");
  printf("%d compared, %d wrong\n", compared, wrong);
}
