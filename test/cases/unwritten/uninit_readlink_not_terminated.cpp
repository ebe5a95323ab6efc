// A path that readlink left without a terminator must be reported when a string is made of it.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: char path[4096]; -> char path[4096] = "";
#include <cstdio>
#include <string>
#include <unistd.h>
__attribute__((noinline)) static std::string own_path() {
  char path[4096];
  if (readlink("/proc/self/exe", path, sizeof path) < 0)
    return "";
  return std::string(path); // BUG
}
int main() { std::puts(own_path().empty() ? "unknown" : "found"); }
