#include "types.h"

#define DEFINE(T, ELEMENT, LANES)                                                                  \
  T kernel_##T(T in, uint x) { return rsTwice(in) + (ELEMENT)x; }                                  \
  T sum_##T(TEN(T)) { return rsSum(j, i, h, g, f, e, d, c, b, a, last) - a; }
TYPES(DEFINE)

_Bool is_even(_Bool negate, uint x) { return rsNot(negate) ^ (x & 1); }

static short2 widen(uchar4 pixel) { return (short2){pixel.x, pixel.w}; }
short2 (*volatile widener)(uchar4) = widen;

double last_lane(double4 wide, const double4 *pointer) {
  return (wide * *pointer).w + wide.x + widener(unmangled((short3){1, 2, 3}, (half2){4, 5})).y;
}
