#!/bin/sh
# With exitcode=0 LSan prints the leaks and leaves the program's own status alone.
cat > leak.c <<'END'
#include <stdlib.h>
void *volatile kept;
int main(void) {
  for (int i = 0; i < 10; i++)
    kept = malloc(8);
  return 3; /* The tests failed. */
}
END
$CC -fsanitize=address leak.c -o leak || exit 1
ASAN_OPTIONS=detect_leaks=1 LSAN_OPTIONS=exitcode=0 ./leak
test $? = 3
