#!/bin/sh
# Reading a member of an object whose destructor has run must be reported by the strictest build. MemorySanitizer
# does so by default.
set -eu
cat > main.cpp <<'END'
#include <cstdio>
#include <optional>
struct Lease {
  __attribute__((noinline)) explicit Lease(int seconds) : seconds(seconds) {}
  __attribute__((noinline)) ~Lease() { std::puts("released"); }
  int seconds;
};
int main(int argc, char **) {
  std::optional<Lease> lease(std::in_place, argc);
  Lease *volatile held = &*lease;
  lease.reset();
  if (held->seconds > 0) std::puts("still valid");
}
END
$CXX -std=c++17 -g ${STRICT--fscc-paranoid -fscc-uninitialized} main.cpp -o main
./main > log 2>&1 || true
grep -q 'Sanitizer: ' log || { echo missed; exit 1; }
