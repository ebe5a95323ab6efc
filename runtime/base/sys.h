// Raw system calls. The runtime runs before libc is relocated and between any two instructions of
// the program, so it cannot go through the PLT or touch errno.
#ifndef SCC_SYS_H
#define SCC_SYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// From Linux 5.14 and 5.9 on, which an older sysroot does not know. A kernel that lacks them refuses.
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#define SCC_PAGE ((uintptr_t)4096)
#define SCC_EXPORT __attribute__((visibility("default")))
// A function of libc's that we define in its place, unless the program does.
#define SCC_REPLACES SCC_EXPORT __attribute__((weak))
#define SCC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SCC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Declares a symbol that this module may or may not define. Only scc_is_linked can tell: gold puts a
// missing one at the module's load address, and not at null.
#define SCC_OPTIONAL __attribute__((weak, visibility("hidden")))

static inline bool scc_is_linked(const void *optional) {
  SCC_OPTIONAL extern const char __scc_never_defined[];
  const void *volatile missing = __scc_never_defined;
  return optional && optional != missing;
}

// Returns the result, or a negated error number.
static inline long scc_syscall6(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = f;
  long result;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "a"(number), "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return result;
}

// scc_syscall(SYS_write, fd, text, length): takes up to six integers or pointers.
#define scc_syscall(...) SCC_SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SCC_SYSCALL_PADDED(number, a, b, c, d, e, f, ...)                                          \
  scc_syscall6(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline bool scc_failed(long result) { return (unsigned long)result > -4096UL; }

static inline long scc_map(uintptr_t address, size_t size, int flags) {
  return scc_syscall(SYS_mmap, address, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

// Gives whole pages back to the system. They read as zero afterwards.
static inline bool scc_discard(uintptr_t start, size_t size) {
  return scc_syscall(SYS_madvise, start, size, MADV_DONTNEED) == 0;
}

static inline uintptr_t scc_round_down(uintptr_t value, uintptr_t unit) { return value & -unit; }
static inline uintptr_t scc_round_up(uintptr_t value, uintptr_t unit) {
  return (value + unit - 1) & -unit;
}
static inline uintptr_t scc_min(uintptr_t a, uintptr_t b) { return a < b ? a : b; }
static inline uintptr_t scc_max(uintptr_t a, uintptr_t b) { return a > b ? a : b; }

// strlen without libc.
static inline size_t scc_length(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

static inline bool scc_is_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  return *a == *b;
}

// Whether `word` is among `words`, each of which is followed by a space.
static inline bool scc_is_among(const char *word, const char *words) {
  while (*words) {
    const char *letter = word;
    for (; *letter == *words && *words != ' '; words++)
      letter++;
    if (!*letter && *words == ' ')
      return true;
    while (*words++ != ' ')
      ;
  }
  return false;
}

struct scc_range {
  uintptr_t low, high;
};

static inline bool scc_in_range(struct scc_range range, uintptr_t address) {
  return address - range.low < range.high - range.low;
}

// Prints "scc-clang: MESSAGE" and exits. Works from the first instruction of a process.
_Noreturn void scc_die(const char *message);

// Sleeps at most this long, if `*word` is as expected. glibc's malloc makes the same system call, so
// sandboxes allow it.
long scc_nap(const void *word, uint32_t expected, long nanoseconds);

// Copies memory that may be unmapped, and says whether that worked.
bool scc_read_safely(void *to, uintptr_t from, size_t size);

#endif
