// expect: heap-use-after-free
// twin: free(text); -> ;
// Without a destination, mbstowcs ignores its limit and reads the whole string.
#include <stdlib.h>
#include <string.h>

int main(void) {
  char *volatile text = strdup("hello");
  free(text);
  return mbstowcs(0, text, 0) > 100; // BUG
}
