// A checked library's own calls of mlockall, which in a plain host would reach libc's. Alone in its
// file, so that it is linked only where nothing else defines the name.
#include "memory_locks.h"

__asm__(".hidden mlockall");

__attribute__((weak)) int mlockall(int flags) { return scc_lock_all_memory(flags); }
