// Takes one long text token by token.
#include "cliff.h"

static long run(long scale) {
  char *text = calloc(400000 * scale + 1, 4), *rest = text;
  for (long i = 0; i < 400000 * scale; i++)
    strcpy(text + 4 * i, "abc ");
  long sum = 0;
  for (long i = 0; i < 400000 * scale; i++)
    sum += *strtok_r(rest, " ", &rest);
  free(text);
  return sum;
}
