#include "sys.h"

#include <errno.h>
#include <linux/futex.h>
#include <scc/abi.h>
#include <sys/uio.h>
#include <time.h>

// Whatever part of the runtime is linked needs this file, and must have start-up linked with it.
__attribute__((used)) static void (*const start_up)(void) = __scc_init;

void scc_die(const char *message) {
  struct iovec parts[3];
  parts[0] = (struct iovec){(void *)"scc-clang: ", 11};
  parts[1] = (struct iovec){(void *)message, scc_length(message)};
  parts[2] = (struct iovec){(void *)"\n", 1};
  scc_syscall(SYS_writev, 2, parts, 3);
  for (;;)
    scc_syscall(SYS_exit_group, 1);
}

long scc_nap(const void *word, uint32_t expected, long nanoseconds) {
  return scc_syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected,
                     &((struct timespec){0, nanoseconds}));
}

static bool is_readable(uintptr_t page) {
  const uint32_t unlikely_contents = 0x5cc0ffee;
  return page && scc_nap((const void *)page, unlikely_contents, 0) != -EFAULT;
}

bool scc_read_safely(void *to, uintptr_t from, size_t size) {
  if (from + size < from)
    return false;
  for (uintptr_t page = scc_round_down(from, SCC_PAGE); page < from + size; page += SCC_PAGE)
    if (!is_readable(page))
      return false;
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
  return true;
}
