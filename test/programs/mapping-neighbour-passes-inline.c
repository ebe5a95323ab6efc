// What the kernel puts into the hole after a mapping must not stay on the slow path.
// RUN: %scc-cc -O2 %s -o %t && %t
#include <scc/abi.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096 };

__attribute__((no_sanitize("address"), noinline)) static int64_t entry_of(const void *address) {
  return ((const int64_t *)SCC_SHADOW_OFFSET)[(uintptr_t)address >> SCC_GRANULE_SHIFT];
}

int main(void) {
  const int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_ANONYMOUS;
  char *mapping = mmap(0, PAGE, access, flags, -1, 0);
  char *neighbour =
      (char *)syscall(SYS_mmap, mapping + PAGE, PAGE, access, flags | MAP_FIXED, -1, 0);
  *(volatile char *)neighbour = 1;
  return entry_of(neighbour) != SCC_UNKNOWN;
}
