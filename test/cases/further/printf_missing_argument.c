// expect: missing-argument
// asan: missed
// twin: format, 1) -> format, 1, 2)
// The format is only known at run time, and asks for more than the call passes.
#include <stdio.h>
static const char *volatile format = "%d and %d\n";
int main(void) {
  printf(format, 1); // BUG
}
