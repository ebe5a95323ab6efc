#include "sys.h"

#include "control.h"

#include <cpuid.h>
#include <errno.h>
#include <linux/futex.h>
#include <scc/abi.h>
#include <sys/uio.h>
#include <time.h>

// Whatever part of the runtime is linked needs this file, and must have start-up linked with it.
__attribute__((used)) static void (*const start_up)(void) = __scc_init;

void scc_populate(uintptr_t start, size_t size) {
  if (!scc_control.is_sandboxed)
    scc_syscall(SYS_madvise, start, size, MADV_POPULATE_WRITE);
}

void scc_warn(const char *message) {
  struct iovec parts[3];
  parts[0] = (struct iovec){(void *)"scc-clang: ", 11};
  parts[1] = (struct iovec){(void *)message, scc_length(message)};
  parts[2] = (struct iovec){(void *)"\n", 1};
  scc_syscall(SYS_writev, 2, parts, 3);
}

void scc_die(const char *message) {
  scc_warn(message);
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

void *scc_allocate_once(void **pointer, size_t size) {
  if (!__atomic_load_n(pointer, __ATOMIC_ACQUIRE))
    __sync_bool_compare_and_swap(pointer, 0, scc_allocate_metadata(size));
  return __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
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

void *scc_allocate_metadata(size_t size) {
  size = scc_round_up(size, 16);
  return (char *)SCC_METADATA_ADDRESS + (scc_control.metadata_used += size) - size;
}

char *scc_keep_text(const char *text) {
  size_t length = scc_length(text);
  char *copy = scc_allocate_metadata(length + 1);
  for (size_t i = 0; i < length; i++)
    copy[i] = text[i];
  return copy;
}

enum { SAVED_BY_FXSAVE = 1, SAVED_BY_XSAVE };

static bool has_xsave(void) {
  if (!scc_control.vector_state) { // cpuid is slow in a virtual machine.
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    scc_control.vector_state = c & bit_OSXSAVE ? SAVED_BY_XSAVE : SAVED_BY_FXSAVE;
  }
  return scc_control.vector_state == SAVED_BY_XSAVE;
}

void scc_with_vectors_saved(void (*function)(void *), void *argument) {
  enum { X87_TO_AVX512 = 0xe7, HEADER = 512, HEADER_END = 576, AREA_SIZE = 2688 };
  _Alignas(64) volatile char area[AREA_SIZE];
  for (size_t i = HEADER; i < HEADER_END; i++)
    area[i] = 0;
  bool extended = has_xsave();
  if (extended)
    __asm__ volatile("xsave64 %0" : "+m"(area) : "a"(X87_TO_AVX512), "d"(0));
  else
    __asm__ volatile("fxsave64 %0" : "+m"(area));
  function(argument);
  if (extended)
    __asm__ volatile("xrstor64 %0" : : "m"(area), "a"(X87_TO_AVX512), "d"(0));
  else
    __asm__ volatile("fxrstor64 %0" : : "m"(area));
}
