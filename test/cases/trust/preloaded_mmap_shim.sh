#!/bin/sh
# A library in LD_PRELOAD that wraps mmap and munmap sees the program's own calls.
# unchecked: shim.so
set -eu
fail() { echo "FAIL: $*" >&2; exit 1; }

cat > shim.c <<'EOF'
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
void *mmap(void *at, size_t size, int prot, int flags, int fd, off_t offset) {
  if (size == 77 * 4096) write(1, "mapped\n", 7);
  return (void *)syscall(SYS_mmap, at, size, prot, flags, fd, offset);
}
int munmap(void *at, size_t size) {
  if (size == 77 * 4096) write(1, "unmapped\n", 9);
  return syscall(SYS_munmap, at, size);
}
EOF
cat > main.c <<'EOF'
#include <sys/mman.h>
int main(void) {
  char *p = mmap(0, 77 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  p[0] = 1;
  return munmap(p, 77 * 4096);
}
EOF
${PLAIN_CC:-clang-22} -w -fPIC -shared shim.c -o shim.so
$CC main.c -o app
LD_PRELOAD=./shim.so ./app > out || fail "the program failed"
grep -qx mapped out || fail "the shim did not see mmap"
grep -qx unmapped out || fail "the shim did not see munmap"
