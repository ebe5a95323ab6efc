// lldb stops at a report: by itself under -fsanitize=address, and otherwise at our breakpoint.
// REQUIRES: debian
// RUN: debug() { lldb -b -o 'settings set target.disable-aslr false' "$@" -o run -k bt -o bt %t 2>&1; }
// RUN: %scc-cc -g -fsanitize=address %s -o %t && debug | FileCheck %s --check-prefixes=CHECK,ASAN
// RUN: %scc-cc -g %s -o %t && debug -o 'breakpoint set -n __scc_on_report' | FileCheck %s
// CHECK: SUMMARY
// ASAN:  stop reason = Heap buffer overflow
// CHECK: frame #{{.*}}main({{.*}}) at lldb.c:[[@LINE+5]]
#include <stdlib.h>

int main(int argc, char **argv) {
  char *volatile cells = malloc(8);
  cells[7 + argc] = 1;
}
