// A longjmp returns into a block that has been left, whose local is then used again.
#include <setjmp.h>
static jmp_buf again;
static char *volatile escape;
static volatile int rounds;
int main(void) {
  {
    char note[8];
    setjmp(again);
    escape = note;
    escape[rounds] = 1;
  }
  if (rounds++ == 0)
    longjmp(again, 1);
  return 0;
}
