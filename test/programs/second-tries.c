// What lets a biased base pass outside the slow path must not let its errors pass.
// RUN: for level in -O0 -O2; do %scc-cc -w $level -fcommon %s -o %t && %every-bug %s %t || exit 1; done
#include <stdlib.h>
#include <sys/mman.h>

static volatile long sink, over, turn;
int north, south;

static void *hide(void *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

int main(int argc, char **argv) {
  enum { COUNT = 1 << 17, WORDS = 512 };
  const int faulty = atoi(argv[argc - 1]);
  long *vector = (long *)calloc(COUNT, sizeof(long)) - 1;
  long *pages = mmap(0, 3 * WORDS * sizeof(long), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  // The first turn fills the shadow in.
  for (turn = 0; turn < 3; turn++) {
    over = faulty && turn == 2;
    sink = ((long *)hide(vector))[1 - over];     // BUG heap-buffer-overflow
    sink = ((long *)hide(vector))[COUNT + over]; // BUG heap-buffer-overflow
    sink = ((int *)hide(&north))[over];          // BUG global-buffer-overflow
    sink = ((long *)hide(pages + 3 * WORDS))[-(turn + 1)];
    char *volatile stale;
    {
      char bytes[3000 + turn];
      stale = bytes + 2900;
      *stale = 1;
    }
    if (over)
      sink = *stale; // BUG stack-use-after-return
  }
}
