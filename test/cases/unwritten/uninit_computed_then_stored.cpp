// A member that is computed from one declared after it (the -Wreorder bug) must be reported when it decides a branch.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: bytes(slots * 2) -> bytes(n * 2)
#include <cstdio>
struct Ring {
  __attribute__((noinline)) explicit Ring(int n) : slots(n), bytes(slots * 2) {}
  int bytes;
  int slots;
};
int main(int argc, char **) {
  Ring ring(argc);
  if (ring.bytes > 64) // BUG
    std::puts("large");
}
