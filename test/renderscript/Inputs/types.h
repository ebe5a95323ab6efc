// Every scalar and vector type of RenderScript's API, as X(TYPE, ELEMENT, LANES).
typedef signed char schar;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;

#define SHAPES(X, T) X(T, T, 1) X(T##2, T, 2) X(T##3, T, 3) X(T##4, T, 4)
#define NARROW_INTEGERS(F, X) F(X, schar) F(X, uchar) F(X, short) F(X, ushort)
#define WIDE_INTEGERS(F, X) F(X, int) F(X, uint) F(X, long) F(X, ulong)
#define REALS(F, X) F(X, half) F(X, float) F(X, double)
#define ELEMENTS(F, X) NARROW_INTEGERS(F, X) WIDE_INTEGERS(F, X) REALS(F, X)
#define TYPES(X) ELEMENTS(SHAPES, X)

#define DEFINE_VECTORS(X, T)                                                                       \
  typedef T T##2 __attribute__((ext_vector_type(2)));                                              \
  typedef T T##3 __attribute__((ext_vector_type(3)));                                              \
  typedef T T##4 __attribute__((ext_vector_type(4)));
ELEMENTS(DEFINE_VECTORS, )

// Ten arguments are more than the registers hold, and the last shows whether the others were counted.
#define TEN(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, long last
#define DECLARE(T, ELEMENT, LANES)                                                                 \
  T __attribute__((overloadable)) rsTwice(T value);                                                \
  T __attribute__((overloadable)) rsSum(TEN(T));                                                   \
  T kernel_##T(T in, uint x);                                                                      \
  T sum_##T(TEN(T));
TYPES(DECLARE)

_Bool __attribute__((overloadable)) rsNot(_Bool value);
_Bool is_even(_Bool negate, uint x);
// These have no mangled names to go by.
uchar4 unmangled(short3 a, half2 b);
double last_lane(double4 wide, const double4 *pointer);
