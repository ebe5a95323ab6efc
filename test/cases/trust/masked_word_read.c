// A hash reads its last, aligned word whole and masks off what lies past the key. It only avoids that
// when it is told of ASan. Either way it must run clean.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) static uint32_t tail(const void *key, size_t length) {
#ifdef __SANITIZE_ADDRESS__
  uint32_t word = 0;
  memcpy(&word, key, length);
  return word;
#else
  const uint32_t *word = key;
  switch (length) {
  case 1:
    return *word & 0xff;
  case 2:
    return *word & 0xffff;
  case 3:
    return *word & 0xffffff;
  default:
    return *word;
  }
#endif
}
int main(int argc, char **argv) {
  char *volatile key = strdup("ab");
  int wrong = tail(key, 2 + argc) != ('a' | 'b' << 8);
  free(key);
  return wrong;
}
