// What the core can tell about the current thread without a thread-local of its own.
#ifndef SCC_THREAD_H
#define SCC_THREAD_H

#include "base/sys.h"

struct scc_thread {
  // The stack that it was created with, which a fiber or a signal handler may have left.
  struct scc_range stack;
  // 0 for the main thread. Others count up from 1 as they are created or met; in a plain host they
  // go by the kernel's thread id.
  uint32_t number;
};

struct scc_thread scc_current_thread(void);

// Finds the calling thread's stack anew. Returns false for the main thread.
bool scc_find_own_stack(struct scc_range *stack);

// glibc's control block for the thread, which is also its pthread_t.
static inline uintptr_t scc_thread_pointer(void) {
  uintptr_t self;
  __asm__("mov %%fs:0, %0" : "=r"(self));
  return self;
}

// No supported glibc has a smaller control block, and the stack's bounds lie within it.
enum { SCC_THREAD_BLOCK_SIZE = 2304 };

#endif
