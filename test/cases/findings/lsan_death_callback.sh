#!/bin/sh
# A leak at exit is a death on error, so the death callback runs.
set -e
cat > leak.c <<'END'
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <unistd.h>
void *volatile kept;
static void on_death(void) { write(1, "called\n", 7); }
int main(void) {
  __sanitizer_set_death_callback(on_death);
  for (int i = 0; i < 10; i++)
    kept = malloc(8);
  return 0;
}
END
$CC -fsanitize=address leak.c -o leak
ASAN_OPTIONS=detect_leaks=1 ./leak | grep -q called
