// expect: use-of-uninitialized-value
// twin: depth(0) -> depth(0), strict(true)
// flags: -fscc-uninitialized
#include <cstdio>
struct Parser {
  __attribute__((noinline)) Parser() : depth(0) {}
  int depth;
  bool strict;
};
int main() {
  Parser *volatile parser = new Parser;
  if (parser->strict) // BUG
    std::puts("strict");
}
