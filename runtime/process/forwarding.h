// Passes on the system calls that the executable defines in libc's place. Its definitions hide
// every library's, so it must call the wrapper that a tool in LD_PRELOAD may have for one.
#ifndef SCC_FORWARDING_H
#define SCC_FORWARDING_H

#include "base/sys.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/shm.h>

#define SCC_FORWARDED(X)                                                                           \
  X(mmap) X(mmap64) X(mremap) X(munmap) X(prctl) X(shmat) X(shmdt) X(sigaction) X(signal)

// Each is null unless a library other than libc defines the function.
extern struct scc_wrappers {
#define SCC_WRAPPER(name) __typeof__(name) *(name);
  SCC_FORWARDED(SCC_WRAPPER)
#undef SCC_WRAPPER
} scc_wrappers;

// Called at start-up, since an allocator calls mmap where the loader must not be entered.
void scc_find_wrappers(void);

// Turns the kernel's result into libc's: -1 and errno on failure.
long scc_libc_result(long result);

// SCC_FORWARD(munmap, address, size) does what that call would do without us.
#define SCC_FORWARD(name, ...)                                                                     \
  (scc_wrappers.name ? (long)scc_wrappers.name(__VA_ARGS__)                                        \
                     : scc_libc_result(scc_syscall(SYS_##name, __VA_ARGS__)))

#endif
