// Walks a 512 MB buffer through a pointer that is stored between steps, so every address is a base.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  const unsigned char *cursor, *end;
};

__attribute__((noinline)) unsigned long next_word(struct reader *reader) {
  unsigned long word;
  memcpy(&word, reader->cursor, sizeof word);
  reader->cursor += sizeof word;
  return word;
}

int main(void) {
  const size_t size = (size_t)512 << 20;
  unsigned char *buffer = malloc(size);
  if (!buffer)
    abort();
  memset(buffer, 3, size);
  unsigned long sum = 0;
  for (struct reader reader = {buffer, buffer + size}; reader.cursor < reader.end;)
    sum = sum * 31 + next_word(&reader);
  free(buffer);
  printf("%lu\n", sum);
  return 0;
}
