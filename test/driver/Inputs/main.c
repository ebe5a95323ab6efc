#include <stdlib.h>

int poke(char *bytes, int index);

static char *volatile block;

int main(int argc, char **argv) {
  (void)argv;
  block = malloc(2);
  return poke(block, argc);
}
