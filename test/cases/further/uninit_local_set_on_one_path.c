// expect: use-of-uninitialized-value
// twin: argc > 5 -> argc > 0
// flags: -fscc-uninitialized
#include <stdio.h>
int main(int argc, char **argv) {
  int status;
  if (argc > 5)
    status = puts("many");
  if (status == 7) // BUG
    puts("seven");
  return 0;
}
