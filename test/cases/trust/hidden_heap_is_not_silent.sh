#!/bin/sh
# The heap stays checked in a link that hides what the program does not list.
set -e
cat > main.c <<'END'
#include <stdlib.h>
int main(void) {
  char *volatile block = malloc(8);
  block[8] = 1;
  return 0;
}
END
echo '{ global: main; local: *; };' > exports.map
for flag in -Wl,--version-script=exports.map -Wl,--exclude-libs,ALL; do
  $CC -g main.c $flag -o main > said 2>&1
  ./main >> said 2>&1 || true
  grep -q heap-buffer-overflow said || { echo "$flag: the heap is unchecked"; exit 1; }
done
