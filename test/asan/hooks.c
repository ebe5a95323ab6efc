// The hooks that a program may define or install, with and without UBSan's runtime, which has its own
// defaults for them.
// RUN: for flags in address address,undefined; do \
// RUN:   %scc-cc -g -fsanitize=$flags %s -o %t && %t && \
// RUN:   %reports %t over | FileCheck %s --implicit-check-not=SUMMARY || exit 1; done
#include <assert.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int mallocs, frees;
static char *volatile kept;

void __sanitizer_malloc_hook(const volatile void *p, size_t size) { mallocs += size == 1234; }
void __sanitizer_free_hook(const volatile void *p) { frees++; }
int __sanitizer_ignore_free_hook(const volatile void *p) { return p == kept; }
static void count_tenfold(const volatile void *p, size_t size) { mallocs += 10 * (size == 1234); }

// CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
// CHECK: printed a report
// CHECK-NEXT: hook: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}} in main
void __sanitizer_on_print(const char *text) {
  if (strstr(text, "heap-buffer-overflow"))
    fputs("printed a report\n", stderr);
}
void __sanitizer_report_error_summary(const char *line) { fprintf(stderr, "hook: %s\n", line); }

static void *return_address(void) { return __builtin_return_address(0); }

int main(int argc, char **argv) {
  for (int i = 0; i < 5; i++)
    assert(__sanitizer_install_malloc_and_free_hooks(count_tenfold, __sanitizer_free_hook));
  kept = malloc(1234);
  assert(mallocs == 51);
  frees = 0;
  free(kept);
  assert(frees == 0);
  char *block = kept;
  block[1232 + argc] = 1;
  kept = 0;
  free(block);
  assert(frees == 6);

  char text[64];
  __sanitizer_symbolize_pc(return_address(), "<%f>", text, sizeof text);
  assert(strcmp(text, "<main>") == 0);
}
