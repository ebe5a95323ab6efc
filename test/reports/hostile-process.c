// A report gets out whatever the program has done to its descriptors and limits.
// RUN: rm -rf %t && mkdir %t && cd %t && %scc-cc -g %s -o app && ./app
// RUN: %reports ./app exhausted | FileCheck %s
// RUN: env SCC_OPTIONS=log_path=exhausted %reports ./app exhausted | count 0
// RUN: cat exhausted.* | FileCheck %s
// RUN: env SCC_OPTIONS=log_path=closed %reports ./app closed | count 0
// RUN: cat closed.* | FileCheck %s
// RUN: env SCC_OPTIONS=log_path=limited %reports ./app file-size | grep 'SUMMARY.* in overflow'
// CHECK:      ERROR: SccSanitizer: heap-buffer-overflow
// CHECK-NEXT: WRITE of size 1
// CHECK-NEXT: #0 {{.*}} in overflow
// CHECK-NEXT: index=8
// CHECK-NOT:  ERROR
// CHECK:      SUMMARY
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void overflow(volatile char *block, int index) { block[index] = 1; }

int main(int argc, char **argv) {
  const char *state = argv[argc - 1];
  if (!strcmp(state, "exhausted")) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16});
    while (open("/dev/null", O_RDONLY) >= 0)
      ;
  }
  for (int file = 0; !strcmp(state, "closed") && file < 3; file++)
    close(file);
  if (!strcmp(state, "file-size"))
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
  overflow(malloc(8), 6 + argc);
}
