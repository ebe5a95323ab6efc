#!/bin/sh
# Each leak is a finding, also where two reports start with the same one.
set -e
REPORT=$(dirname "$CC")/scc-report
cat > leak.c <<'END'
#include <stdlib.h>
void *volatile kept;
void common_leak(void) { kept = malloc(100); }
void first_leak(void) { kept = malloc(20); }
void second_leak(void) { kept = malloc(10); }
int main(int argc, char **argv) { common_leak(); argc > 1 ? second_leak() : first_leak(); kept = 0; }
END
"$CC" -g leak.c -o leak
SCC_OPTIONS=detect_leaks=1 "$REPORT" run --sarif out.sarif -- sh -c './leak; ./leak x' > out 2>/dev/null || true
for name in first_leak second_leak; do
  for file in out out.sarif; do grep -q $name $file || { echo "$name is not in $file"; exit 1; }; done
done
