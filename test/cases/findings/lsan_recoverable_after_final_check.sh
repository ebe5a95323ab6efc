#!/bin/sh
# lsan_interface.h: the recoverable check "is not affected by" __lsan_do_leak_check.
set -e
cat > leak.c <<'END'
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
void *volatile kept;
int main(void) {
  __lsan_do_leak_check();
  for (int i = 0; i < 10; i++)
    kept = malloc(8);
  return !__lsan_do_recoverable_leak_check();
}
END
$CC -fsanitize=address leak.c -o leak
ASAN_OPTIONS=detect_leaks=1 ./leak
