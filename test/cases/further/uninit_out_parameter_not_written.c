// expect: use-of-uninitialized-value
// twin: "none" -> "2"
// flags: -fscc-uninitialized
#include <stdio.h>
__attribute__((noinline)) static int parse(const char *text, int *value) {
  return sscanf(text, "%d", value);
}
int main(int argc, char **argv) {
  int value;
  parse("none", &value);
  if (value > 3) // BUG
    puts("large");
  return 0;
}
