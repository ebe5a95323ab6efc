// Grows a buffer by a little at a time with realloc.
#include "cliff.h"

static long run(long scale) {
  char *text = 0;
  long sum = 0;
  for (long i = 0; i < 20000 * scale; i++) {
    size_t size = 64 + i % 20000 * 24;
    char *grown = realloc(text, size);
    if (!grown)
      break;
    text = grown;
    sum += text[size - 1] = 1;
  }
  free(text);
  return sum;
}
