// expect: heap-buffer-overflow
// twin: malloc(8) -> malloc(16)
// strftime writes what fits its limit and then returns 0.
#include <stdlib.h>
#include <time.h>

int main(void) {
  struct tm day = {.tm_year = 100, .tm_mday = 1};
  char *text = malloc(8);
  volatile size_t limit = 16;
  return (int)strftime(text, limit, "%Y-%m-%d %H:%M:%S", &day); // BUG
}
