#include <string.h>

__asm__(".symver memcpy, memcpy@GLIBC_2.2.5");

int main(void) {
  static char bytes[10000];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (char)i;
  memcpy(bytes + 1, bytes, sizeof bytes - 1);
  for (size_t i = 1; i < sizeof bytes; i++)
    if (bytes[i] != (char)(i - 1))
      return 1;
}
