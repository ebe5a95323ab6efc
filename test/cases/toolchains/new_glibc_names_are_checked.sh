#!/bin/sh
# Overflows through the names that glibc 2.38 to 2.43 added are reported, from checked code and from an
# unchecked library.
# unchecked: libunchecked.so
set -eu
cat > library.c <<'END'
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
long library_strtol(const char *text) { return strtol(text, 0, 10); } // becomes __isoc23_strtol
long library_strlcpy(char *to, size_t room) { return strlcpy(to, "far more than ten bytes", room); }
END
cat > main.c <<'END'
#define _GNU_SOURCE
#include <locale.h>
#include <stdlib.h>
#include <string.h>
long library_strtol(const char *), library_strlcpy(char *, size_t);
int main(int count, char **words) {
  const int is_wrong = count > 2;
  char *volatile block = calloc(10, 1);
  if (!strcmp(words[1], "memset_explicit"))
    memset_explicit(block, 0, 10 + is_wrong);
  if (!strcmp(words[1], "library_strlcpy"))
    library_strlcpy(block, 10 + 4 * is_wrong);
  if (is_wrong)
    free(block);
  if (!strcmp(words[1], "strtol_l"))
    strtol_l(block, 0, 10, newlocale(LC_ALL_MASK, "C", 0));
  if (!strcmp(words[1], "library_strtol"))
    library_strtol(block);
}
END
${PLAIN_CC:-clang} main.c library.c -o /dev/null 2> /dev/null || { echo "this glibc is older than 2.43"; exit 77; }
${PLAIN_CC:-clang} -fPIC -shared library.c -o libunchecked.so
$CC main.c ./libunchecked.so -o app
for name in memset_explicit strtol_l library_strtol library_strlcpy; do
  ./app $name
  ./app $name wrong 2>&1 | grep -q 'ERROR: .*Sanitizer: heap-' || { echo "missed: $name"; exit 1; }
done
