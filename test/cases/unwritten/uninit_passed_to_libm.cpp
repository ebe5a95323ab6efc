// An unwritten number must be reported when it goes through a function of libm and the result decides a branch.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: mass(1) -> mass(1), angle(0)
#include <cmath>
#include <cstdio>
struct Body {
  __attribute__((noinline)) Body() : mass(1) {}
  double mass;
  double angle;
};
int main() {
  Body body;
  if (std::sin(body.angle) > 0.5) // BUG
    std::puts("steep");
}
