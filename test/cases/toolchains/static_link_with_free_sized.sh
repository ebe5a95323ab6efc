#!/bin/sh
# A static program that calls C23's free_sized runs, with its heap checked. In glibc 2.43 that function is
# in the same archive member as glibc's malloc.
set -eu
cat > main.c <<'END'
#include <stdlib.h>
void free_sized(void *, size_t);
int main(int count, char **words) {
  char *volatile block = malloc(10);
  free_sized(block, 10);
  return count > 1 ? block[0] : 0;
}
END
${PLAIN_CC:-clang} main.c -o /dev/null 2> /dev/null || { echo "this glibc has no free_sized"; exit 77; }
$CC -static main.c -o app
./app
./app use 2>&1 | grep -q heap-use-after-free
