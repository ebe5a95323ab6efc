// A long double that a failed parser left unwritten must be reported when it is rounded and compared.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: text = "x" -> text = "7"
#include <cstdio>
struct Input {
  const char *at;
  bool failed;
};
__attribute__((noinline)) static void read_seconds(Input &in, long double &seconds) {
  if (*in.at < '0' || *in.at > '9') {
    in.failed = true;
    return;
  }
  seconds = *in.at++ - '0';
}
__attribute__((noinline)) static long to_milliseconds(Input &in) {
  long double seconds;
  read_seconds(in, seconds);
  long whole = static_cast<long>(seconds * 1000);
  if (seconds * 1000 - whole > 0.5L) // BUG
    whole++, std::puts("rounded up");
  return in.failed ? -1 : whole;
}
int main() {
  const char *volatile text = "x";
  Input in{text, false};
  std::printf("%ld\n", to_milliseconds(in));
}
