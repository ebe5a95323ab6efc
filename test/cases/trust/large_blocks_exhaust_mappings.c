// Nor do very many large blocks use up the process's mappings, and their memory is used again.
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 24000, SIZE = 300000 };
static char *blocks[COUNT];

static int count_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  int lines = 0;
  for (int c; (c = getc(maps)) != EOF;)
    lines += c == '\n';
  fclose(maps);
  return lines;
}

int main(void) {
  for (int i = 0; i < COUNT; i++)
    blocks[i] = i % 4 ? malloc(SIZE) : aligned_alloc(1 << 17, 100);
  for (int i = 1; i < COUNT; i += 2) {
    blocks[i][i] = 1;
    free(blocks[i]);
  }
  if (count_mappings() > COUNT / 4)
    return 1;
  for (int i = 1; i < COUNT; i += 2) {
    blocks[i] = calloc(SIZE, 1);
    if (((volatile char *)blocks[i])[COUNT - i])
      return 2;
  }
  // A block that a pointer is left to would be held back.
  for (int i = 0; i < COUNT; i++) {
    free(blocks[i]);
    ((char *volatile *)blocks)[i] = 0;
  }
  // The quarantine keeps the last 1 GiB of addresses, which is some 3,400 of these blocks.
  return count_mappings() > COUNT / 8 ? 3 : 0;
}
