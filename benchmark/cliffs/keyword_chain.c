// Compares a word with one keyword after another.
#include "cliff.h"

#include <strings.h>

static long run(long scale) {
  static char *words[] = {"if", "else", "while", "return", "switch", "static", "struct", "sizeof"};
  long sum = 0;
  for (long i = 0; i < 500000 * scale; i++)
    for (size_t k = 0; k < 8; k++)
      sum += strcmp(hide(words[i % 8]), words[k]) == 0 ||
             strcasecmp(words[k], hide(words[i % 3])) == 0;
  return sum;
}
