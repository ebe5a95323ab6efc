// Under a filter that allows what glibc's malloc and threads need, and only glibc's use of madvise,
// threads allocate blocks of every size.
// flags: -pthread
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW_IF(value)                                                                            \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ALLOW(name) ALLOW_IF(SYS_##name)

static void *work(void *unused) {
  for (int i = 0; i < 50000; i++) {
    size_t size = i % 5000 ? 100 : 8 << 20;
    char *volatile block = memset(malloc(size), 1, size);
    free(realloc(block, 2 * size));
  }
  return unused;
}

int main(void) {
  // clang-format off
  struct sock_filter rules[] = {
      LOAD(nr), ALLOW(brk), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect),
      ALLOW(getrandom), ALLOW(futex), ALLOW(clone), ALLOW(clone3), ALLOW(rseq), ALLOW(set_robust_list),
      ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(exit), ALLOW(exit_group),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 5),
      LOAD(args[2]), ALLOW_IF(MADV_DONTNEED), ALLOW_IF(102), // MADV_GUARD_INSTALL, for stacks
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  // clang-format on
  struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program))
    return 0;
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  work(0);
  return pthread_join(thread, 0);
}
