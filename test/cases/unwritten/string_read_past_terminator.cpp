// A read past the terminator of an empty std::string depends on a byte that was never written, and must be reported.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: c_str()[1] -> c_str()[0]
#include <cstdio>
#include <string>
__attribute__((noinline)) static void classify(const std::string &option) {
  if (option.c_str()[1] == '-') // BUG
    std::puts("long option");
}
int main() {
  std::string option;
  classify(option);
}
