// expect: heap-buffer-overflow
// twin: %.8ls -> %.4ls
// ASCII characters take one byte each, so a precision of 8 reads eight of them.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int main(void) {
  wchar_t *text = wmemset(malloc(4 * sizeof *text), L'a', 4);
  printf("%.8ls\n", text); // BUG
  return 0;
}
