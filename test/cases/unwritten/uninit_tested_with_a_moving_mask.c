// A wholly unwritten int decides a branch under any mask that is not 0.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: "never" -> "5"
#include <stdio.h>
int main(void) {
  unsigned days;
  sscanf("never", "%u", &days);
  for (unsigned day = 1; day < 128; day *= 2)
    if (days & day) // BUG
      puts("open");
  return 0;
}
