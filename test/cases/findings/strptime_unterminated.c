// expect: heap-buffer-overflow
// twin: %Y-%m -> %Y-
// strptime reads at least up to the pointer that it returns.
#define _XOPEN_SOURCE 700
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void) {
  struct tm day = {0};
  char *text = memcpy(malloc(5), "2020-", 5);
  strptime(text, "%Y-%m", &day); // BUG
  return 0;
}
