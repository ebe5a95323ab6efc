#!/bin/sh
# Under LSan the stack of a leak starts with the function that allocated, so it can be suppressed.
set -e
cat > leak.c <<'END'
#include <string.h>
char *volatile kept;
int main(void) {
  for (int i = 0; i < 10; i++)
    kept = strdup("lost");
  return 0;
}
END
$CC -g -fsanitize=address leak.c -o leak
echo 'leak:strdup' > leaks.supp
ASAN_OPTIONS=detect_leaks=1 LSAN_OPTIONS=suppressions=leaks.supp ./leak
