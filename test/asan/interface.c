// RUN: %scc-cc -fsanitize=address %s -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=1:strict_init_order=1 %t 2>&1 | count 0
// RUN: env ASAN_OPTIONS=exitcode=86:no_such_key=1 %reports %t over | FileCheck %s
// CHECK-NOT: warning
// CHECK: ERROR: AddressSanitizer: heap-use-after-free
// CHECK: callback saw heap-use-after-free
// CHECK: dying

// Every function that the three headers declare is defined, but for the hooks that programs define.
// RUN: echo '#include <sanitizer/asan_interface.h>' > %t.h && echo '#include <sanitizer/lsan_interface.h>' >> %t.h
// RUN: %clang-cc -E %t.h | grep -oE '__(asan|lsan|sanitizer)_[a-z_0-9]+\(' | tr -d '(' | sort -u \
// RUN:   | grep -vE 'weak_hook|default_|on_error|is_turned_off|return_address' > %t.declared
// RUN: llvm-nm --defined-only --just-symbol-name %t | sort -u | comm -13 - %t.declared | count 0
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <stdlib.h>

const char *__asan_default_options(void) { return "exitcode=3"; }

static void on_report(const char *text) {
  fprintf(stderr, "callback saw %s\n", __asan_get_report_description());
}
static void on_death(void) { fputs("dying\n", stderr); }

int main(int argc, char **argv) {
  __asan_set_error_report_callback(on_report);
  __sanitizer_set_death_callback(on_death);
  __lsan_ignore_object(malloc(1));
  __lsan_disable();
  volatile char *block = malloc(2);
  __lsan_enable();
  if (argc > 1)
    free((void *)block);
  *block = 1; // BUG
  return __lsan_do_recoverable_leak_check();
}
