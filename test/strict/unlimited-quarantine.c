// 20 GB of small blocks come and go, a few stay, and no address is used twice.
// RUN: %scc-cc -O2 %s -o %t && env SCC_OPTIONS=quarantine_size_mb=unlimited %reports %t | FileCheck %s
// CHECK: under 200 MB
// CHECK: heap-use-after-free
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static char *volatile latest;

int main(void) {
  char *volatile stale = malloc(200);
  free(stale);
  for (long total = 0, count = 0; total < 20L << 30; count++) {
    size_t size = 100 + count % 8 * 128;
    total += (long)size;
    latest = malloc(size);
    *latest = 1;
    if (count % 10007)
      free(latest);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  fprintf(stderr, "%s 200 MB: %ld kB\n", usage.ru_maxrss < 200000 ? "under" : "over",
          usage.ru_maxrss);
  return *stale; // BUG
}
