// memcmp depends on every byte up to the first difference, not only on the first.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: wanted = 16 -> wanted = 4
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
  const char *volatile wire = "HELO-V2";
  volatile size_t arrived = 4, wanted = 16;
  char greeting[16];
  memcpy(greeting, wire, arrived);
  if (memcmp(greeting, "HELO-V2-EXTENDED", wanted) == 0) // BUG
    puts("extended");
  return 0;
}
