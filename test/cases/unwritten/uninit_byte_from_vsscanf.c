// flags: -fscc-uninitialized
// A byte that vsscanf stores through a va_list has been written, whatever its value.
#include <stdarg.h>
#include <stdio.h>
static int parse(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = vsscanf(text, format, list);
  va_end(list);
  return count;
}
int main(void) {
  unsigned char red;
  if (parse("245", "%hhu", &red) != 1 || red != 245)
    return 1;
  return 0;
}
