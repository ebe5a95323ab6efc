// A library function that is called through a pointer is held to the objects of its arguments, also in a
// static program, which has no interceptors.
// RUN: %scc-cxx -w -O0 %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O2 -static -Wl,--gc-sections %s -o %t && %every-bug %s %t
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>

static void *(*volatile Copy)(void *, const void *, size_t) = memcpy;
static void *(*volatile Move)(void *, const void *, size_t) = memmove;
static double (*volatile Split)(double, int *) = frexp;

static void *own(void *To, const void *, size_t) { throw To; }

int main(int, char **Arguments) {
  const int Over = atoi(Arguments[1]);
  const std::string Unwound(100, 'x'); // so that the calls below have a landing pad
  char *One = new char[32](), *Other = new char[32]();
  Move(One + 1, One, 8);
  static_cast<char *>(Copy(One, "12345678", 8))[0] = 0;
  Copy(new char[8], Other, 8 + Over);               // BUG heap-buffer-overflow
  Copy(One + 64 * Over, Unwound.data(), 8);         // BUG heap-buffer-overflow
  Split(3.0, static_cast<int *>(malloc(4 - Over))); // BUG heap-buffer-overflow
  try {
    Copy = own;
    Copy(One, Other, 1000);
  } catch (void *Thrown) {
    return Thrown != One;
  }
  return 1;
}
