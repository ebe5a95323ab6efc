// UBSan's findings reach scc-report's folder, without their notes, and a program's hook still runs.
// RUN: rm -rf %t && mkdir -p %t/folder && %scc-cc -fsanitize=undefined %s -o %t/app
// RUN: env SCC_REPORT_FOLDER=%t/folder %t/app 2> %t/stderr | grep hooked
// RUN: grep 'runtime error' %t/stderr | count 2
// RUN: %reports scc-report show %t/folder | FileCheck %s --implicit-check-not=runtime
#include <limits.h>
#include <stdio.h>

void __ubsan_on_report(void) { puts("hooked"); }
__attribute__((nonnull)) static void take(void *p) {}

int main(int argc, char **argv) {
  // CHECK: ubsan-findings.c:[[@LINE+2]]:30: runtime error: signed integer overflow
  // CHECK-NEXT: SUMMARY: UndefinedBehaviorSanitizer: signed-integer-overflow {{.*}}.c:[[@LINE+1]]:30
  volatile int sum = INT_MAX + argc;
  // CHECK: runtime error: null pointer passed as argument 1
  take(argv[argc]);
}
