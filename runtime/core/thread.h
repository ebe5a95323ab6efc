// What the core can tell about the current thread without a thread-local of its own.
#ifndef SCC_THREAD_H
#define SCC_THREAD_H

#include <stdbool.h>
#include <stdint.h>

struct scc_range {
  uintptr_t low, high;
};

static inline bool scc_in_range(struct scc_range range, uintptr_t address) {
  return address - range.low < range.high - range.low;
}

// The stack that the thread was created with, which a fiber or a signal handler may have left.
struct scc_range scc_own_stack(void);

// 0 for the main thread. Others count up from 1 as the runtime meets them; in a plain host they
// go by the kernel's thread id.
uint32_t scc_thread_number(void);

#endif
