// The system's heap holds back only so many blocks, and says when that has cut the quarantine short.
// RUN: %scc-cc -fscc-heap=system %s -o %t
// RUN: scc-report run -- %t 100000 2>&1 | FileCheck %s
// RUN: scc-report run -- %t 100 2>&1 | not grep short-quarantine
// CHECK: gave up {{[0-9]+}} times: short-quarantine
#include <stdlib.h>

static void *volatile block;

int main(int argc, char **argv) {
  for (long left = strtol(argv[argc - 1], 0, 10); left; left--)
    free(block = malloc(8));
}
