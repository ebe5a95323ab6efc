// expect: mmap-buffer-overflow
// twin: wanted = 2 -> wanted = 0
// A few bytes on from the base is memory that we know nothing about, where all else is allowed.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile long wanted = 2, height = 1;

__attribute__((noinline)) long sum_column(long **rows, long count, long column) {
  long sum = 0;
  for (long row = 0; row < count; row++)
    sum += rows[row][column]; // BUG
  return sum;
}

int main(void) {
  const int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_ANONYMOUS;
  long *page = mmap(0, 4096, access, flags, -1, 0);
  // Behind the runtime's back, into the hole that it left.
  long *unknown = (long *)syscall(SYS_mmap, page + 512, 4096, access, flags | MAP_FIXED, -1, 0);
  long *neighbour[] = {unknown}, *rows[] = {page + 511};
  long sum = sum_column(neighbour, height, 0);
  return sum + sum_column(rows, height, wanted) != 0;
}
