// Reports the use of an unwritten value.
#ifndef SCC_USES_H
#define SCC_USES_H

#include "witness.h"

// What the check needs to know of each thread that has run checked code.
struct scc_thread_note {
  struct scc_thread_note *next;
  const struct scc_call_state *state;
  uintptr_t thread; // its thread pointer
  int muted;        // its library calls use nothing while this is above 0
  uint64_t variadic_shadows[100], variadic_origins[100];
};

// Null if the calling thread has not run checked code.
struct scc_thread_note *scc_own_thread_note(void);

// Returns false, and counts a doubt, if another thread may have written the value unseen. Keeps the
// vector registers.
bool scc_use_value(const struct scc_site *site, uint32_t origin, enum scc_purpose purpose);

// scc_use_bytes, also where the program has turned the checks of library calls off.
bool scc_require_written(const struct scc_site *site, const void *p, size_t size,
                         enum scc_purpose purpose);

// Where the first bytes are that a use would report, or `size`.
size_t scc_find_unwritten(const void *p, size_t size, uintptr_t pc);

#endif
