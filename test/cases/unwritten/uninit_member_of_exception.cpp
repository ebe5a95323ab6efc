// A member that the constructor of a thrown object forgot must be reported, as in any other object.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: why(why) -> why(why), status(400)
#include <cstdio>
struct Refused {
  __attribute__((noinline)) explicit Refused(const char *why) : why(why) {}
  const char *why;
  int status;
};
int main() {
  try {
    throw Refused("busy");
  } catch (const Refused &error) {
    if (error.status >= 500) // BUG
      std::puts(error.why);
  }
}
