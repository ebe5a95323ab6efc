#!/bin/sh
# mlockall locks the program's memory and fails beyond the limit, in a checked program and in a
# checked library of a plain host. That host can also open the library after it has locked.
# unchecked: host
set -eu
cat > limit.h <<'EOF'
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
// Keep this: with CAP_IPC_LOCK or no limit, a fault in the runtime would fill the whole shadow.
static void impose_limit(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct none[2] = {0};
  struct rlimit limit = {8 << 20, 8 << 20};
  if (syscall(SYS_capset, &header, none) || setrlimit(RLIMIT_MEMLOCK, &limit))
    write(1, "cannot set an 8 MiB lock limit\n", 31), _exit(77);
}
EOF
cat > lock.c <<'EOF'
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
static char global[100000];
// The kernel refuses to invalidate a locked page.
static int is_locked(void *p) { return msync((void *)((uintptr_t)p & -4096), 1, MS_INVALIDATE); }
static char *map(size_t size) { return mmap(0, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
void lock(void) {
  char *too_much = map(8 << 20), *small = malloc(10), local;
  assert(mlockall(MCL_CURRENT) == -1 && errno == ENOMEM);
  assert(mlockall(MCL_ONFAULT) == -1 && errno == EINVAL);
  munmap(too_much, 8 << 20);
  char *volatile freed = malloc(50 << 20);
  free(freed);
  assert(!is_locked(global + 50000));
  assert(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
  assert(is_locked(global + 50000) && is_locked(&local) && is_locked(small) && is_locked(map(1)));
  for (int round = 0; round < 40; round++) {
    char *volatile large = calloc(500000, 1);
    assert(is_locked(large) && !large[400000]);
    memset(large, 1, 500000);
    free(realloc(large, 600000));
  }
  assert(mlockall(MCL_CURRENT) == 0 && is_locked(&local) && !is_locked(map(1)));
}
EOF
cat > main.c <<'EOF'
#include "limit.h"
void lock(void);
int main(void) { impose_limit(), lock(); }
EOF
cat > host.c <<'EOF'
#include "limit.h"
#include <dlfcn.h>
#include <sys/mman.h>
int main(void) {
  impose_limit();
  mlockall(MCL_FUTURE);
  void (*lock)(void) = dlsym(dlopen("./liblock.so", RTLD_NOW), "lock");
  munlockall();
  lock();
}
EOF
$CC -O1 main.c lock.c -o app
./app
$CC -O1 -fPIC -shared lock.c -o liblock.so
${PLAIN_CC:-clang-22} host.c -o host
./host
