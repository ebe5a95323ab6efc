// expect: heap-use-after-free
// flags: -fsanitize=address
// env: ASAN_OPTIONS=detect_leaks=0
// without flags: missed
// twin: *stale = 1; -> latest = stale;
// asan: caught
// A stale pointer is used after more than 16 MiB of other frees, when its slot is live again.
#include <stdlib.h>
static char *volatile latest;
int main(void) {
  char *volatile stale = malloc(200);
  free(stale);
  for (int i = 0; i < 400000 && (latest = malloc(200)) != stale; i++)
    free(latest);
  *stale = 1; // BUG
  return 0;
}
