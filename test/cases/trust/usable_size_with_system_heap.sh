#!/bin/sh
# A string library asks how much room the allocator really gave it, and fills that room before it
# grows, as Redis does. That is valid under the program's own malloc too. One byte more is not.
set -eu
cat > text.c <<'END'
#include <malloc.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  size_t (*volatile measure)(void *) = malloc_usable_size;
  char *text = malloc(10);
  size_t room = measure(text);
  for (size_t i = 0; i < room + argc - 1; i++) ((volatile char *)text)[i] = 'x';
  if (malloc_usable_size(text) != room) return 1;
  text = realloc(text, 100);
  int kept = text[room - 1] == 'x';
  free(text);
  return !kept;
}
END
for flags in -O0 -O2 -static -ljemalloc '-l:libjemalloc_pic.a -lm'; do
  # shellcheck disable=SC2086
  $CC -fscc-heap=system text.c $flags -o text
  ./text
  ./text over 2>&1 | grep -q heap-buffer-overflow
done

# REQUIRES: debian
