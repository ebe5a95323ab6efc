// Takes one long text line by line.
#include "cliff.h"

static long run(long scale) {
  const long size = 400000 * scale * 8;
  char *text = calloc(size + 1, 1), *line = text;
  for (long i = 0; i < size; i += 8)
    strcpy(text + i, "ab 1234\n");
  long sum = 0;
  for (long i = 0; i < 400000 * scale; i++) {
    char *end = i % 2 ? memchr(line, '\n', text + size - line) : strchr(line, '\n');
    sum += end - line + (long)strspn(line, "ab") + strtol(line + 3, 0, 10);
    line = end + 1;
  }
  free(text);
  return sum;
}
