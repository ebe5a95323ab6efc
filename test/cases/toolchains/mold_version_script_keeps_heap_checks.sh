#!/bin/sh
# Under mold, a version script with `local: *` keeps the heap checks, also for blocks that libc makes.
set -eu
command -v mold > /dev/null || { echo "mold is not installed"; exit 77; }
echo '{ global: main; local: *; };' > exports.map
cat > main.c <<'END'
#include <string.h>
int main(int count, char **words) {
  char *volatile block = strdup("ten bytes");
  return block[8 + count];
}
END
$CC -fuse-ld=mold -Wl,--version-script=exports.map main.c -o app
./app 2> log
test ! -s log
./app more 2>&1 | grep -q heap-buffer-overflow
